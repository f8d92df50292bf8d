// Calls of the source, with their inputs and expected outputs. Whatever makes them, the same
// testbench replays them against the hardware.
#pragma once

#include "ir/equivalence.h"

enum { DEFAULT_CALLS = 100 };

// The relative errors that reordered sums and products may have.
#define FLOAT_TOLERANCE 1e-4
#define DOUBLE_TOLERANCE 1e-10

// One argument in one call, as little-endian elements of `size` bytes.
typedef struct {
  uint64_t count;
  uint32_t size;
  const uint8_t *before, *after;
  // The elements that the call uses lie between these. For a queued argument they are the words
  // that it moves; a probed stream may have one more on offer.
  uint64_t used_from, used_to;
  bool is_stored; // the C writes it in this call; known only where the design can stall
} Values;

typedef struct {
  VECTOR(Values *) calls;                  // for each, the arguments in order and then the result
  uint32_t undefined_calls, endless_calls; // random ones that were dropped
  uint64_t work, most_work; // steps of the source and elements moved, in all calls and the longest
  bool is_approximate;      // floating-point outputs need only be within the tolerance
} Recording;

// From the calls of a trace (runtime/trace.h), given the size of an element of each parameter.
Recording recording_read(Arena *arena, const uint8_t *bytes, size_t size, IndexVector sizes);
// The first `count` calls, in the form that the interpreters replay.
Behaviour *recording_behaviour(Arena *arena, const Recording *recording, const Interface *interface,
                               uint32_t count);
