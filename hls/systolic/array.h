// A uniform system as an array of cells, with the tasks that feed and drain it.
#pragma once

#include "ir/task_system.h"
#include "systolic/mapping.h"

enum { MOST_ARRAY_CELLS = 4096 };

typedef struct {
  // Zero to have them chosen. A line of cells has their product, and none has more than it can use.
  uint32_t rows, columns;
  // Where they are chosen, the array has at most so many cells, and multipliers unless that is
  // zero.
  uint32_t most_cells, most_multipliers;
} ArrayRequest;

typedef struct {
  const TaskSystem *tasks; // NULL where there is no array
  const char *refusal;     // then why, as a clause
  // The rest is for reports. A line of cells has one column.
  uint32_t cells[2]; // rows and columns
  uint64_t tiles[2]; // that the places are cut into
  uint32_t skews[2]; // the steps by which a cell is behind the one before it
  uint64_t steps;    // of the cells' loop
  uint64_t points;   // that cells compute; the utilisation is this over cells x steps
} SystolicArray;

SystolicArray systolic_array_build(Arena *arena, const System *system, const Mapping *mapping,
                                   ArrayRequest request);
