// Which loads of a loop read what another access of it read or wrote some iterations, or some rows,
// before. A row is an iteration of the loop around it.
#pragma once

#include "analysis/linear.h"

// An access of the word that its trail read so many rows and iterations ago.
typedef struct {
  NodeId access;
  uint32_t rows, columns;
} Tap;

// Accesses that follow one another through a memory.
typedef struct {
  MemoryId memory;
  Linear index; // that runs ahead of all the taps
  VECTOR(Tap) taps;
  uint32_t rows, columns; // the most of any tap
  uint32_t load_count;
  bool is_recurrent; // a load wants what a store wrote only an iteration or two before
} Trail;

typedef VECTOR(Trail) TrailVector;

// The trails that save a load or a wait, among the accesses of one memory in a loop of one block.
// They may span rows only if the loop around it has no store to that memory.
TrailVector find_trails(Linearity *linearity, const Loop *loop, NodeVector accesses,
                        bool spans_rows);
