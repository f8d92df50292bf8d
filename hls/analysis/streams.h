// Which loads of a loop read what another load of it read some iterations, or some rows, before.
// A row is an iteration of the loop around it.
#pragma once

#include "analysis/linear.h"

// A load that wants the word which its stream read so many rows and iterations ago.
typedef struct {
  NodeId load;
  uint32_t rows, columns;
} Tap;

typedef struct {
  MemoryId memory;
  Linear index; // that runs ahead of all the taps
  VECTOR(Tap) taps;
  uint32_t rows, columns; // the most of any tap
} Stream;

typedef VECTOR(Stream) StreamVector;

// Streams of two or more taps, among the loads of one memory in a loop of one block. `accesses`
// are all those to that memory in the loop or, where streams may span rows, in the loop around it.
StreamVector find_streams(Linearity *linearity, const Loop *loop, NodeVector accesses,
                          bool spans_rows);
