// What ARRAY_PARTITION and BIND_STORAGE ask of one array.
#pragma once

#include "ir/directive.h"

enum { MOST_PARTS = 1024 };

// Along one dimension, runs of `run` places go to `count` parts in turn.
typedef struct {
  uint64_t extent;
  uint32_t run, count;
} Dimension;

// Outermost first; the extents multiply to the array's length. The parts are numbered by rows, and
// each has its own words by rows, without gaps.
typedef VECTOR(Dimension) Partition;

typedef enum {
  PORTS_ANY,
  PORTS_ONE,         // ram_1p, rom_1p
  PORTS_TWO,         // ram_2p, rom_2p: both read, and one writes
  PORTS_SIMPLE_DUAL, // ram_s2p
  PORTS_TRUE_DUAL,   // ram_t2p
  PORTS_MANY_READERS // ram_1wnr, rom_np
} RamPorts;

typedef enum { MEDIUM_ANY, MEDIUM_BLOCK, MEDIUM_LUTS } RamMedium;

typedef struct {
  const Directive *directive; // NULL if there is none
  RamPorts ports;
  RamMedium medium;
  bool is_rom, has_latency;
  uint32_t latency;
  const char *missing_medium; // that was asked for, and that no target has
} RamWish;

typedef struct ArrayWishes {
  Partition partition; // none in a part
  RamWish ram;
  bool stays_a_memory;
  VECTOR(const Directive *) directives;
} ArrayWishes;

typedef struct {
  uint32_t part;
  uint64_t word;
} PartWord;

// The places of a dimension that go to one of its parts.
uint64_t dimension_share(Dimension dimension, uint32_t part);
uint32_t partition_count(Partition partition);
uint64_t part_length(Partition partition, uint32_t part);
// Such as "a_0_2", with a number for each dimension that is split.
const char *part_name(Arena *arena, const char *whole, Partition partition, uint32_t part);
PartWord partition_locate(Partition partition, uint64_t index);
// Deals out `length` words of `size` bytes, and returns the words of each part.
void **partition_deal(Arena *arena, Partition partition, const void *words, uint64_t length,
                      size_t size);

static inline bool wishes_split(const ArrayWishes *wishes) {
  return wishes && partition_count(wishes->partition) > 1;
}
