// A FIFO within a netlist. Its flags and its first word are registers, so no path leads through it.
// A word can be taken the cycle after it is put, and one can pass in every cycle.
#pragma once

#include "rtl/generator.h"

typedef enum { QUEUE_IN_REGISTERS, QUEUE_IN_LUT_RAM, QUEUE_IN_BLOCK_RAM } QueueStorage;

enum { LEAST_QUEUE_DEPTH = 2 }; // with one word, `has_room` would have to depend on `take`

typedef struct {
  const char *name; // lasts as long as the netlist
  uint32_t width;   // zero where it only counts
  uint64_t depth;
  QueueStorage storage;
  uint64_t initial_count;
  const uint64_t *initial_words; // or NULL for zeros
} QueueShape;

typedef struct {
  Net put, tail, take;                 // wires for the caller to drive, while the flags allow it
  Net has_room, has_word, head, count; // registers
} Queue;

// The smallest. A block RAM may leave a gap of two cycles behind a word.
QueueStorage queue_choose_storage(const Target *target, uint32_t width, uint64_t depth,
                                  bool allows_block_ram);
const char *queue_storage_name(QueueStorage storage);
Queue add_queue(Generator *generator, QueueShape shape);
