// The tasks of an array. The cells fill in which banks exist, so they are built first.
#pragma once

#include "systolic/array_task.h"

#define NO_QUEUE UINT32_MAX

// The queues of tokens between the cells and the task that moves one argument.
typedef struct {
  uint32_t fed;      // has a token once the banks are full that are filled beforehand
  uint32_t streamed; // has one for each phase whose words are in the others
  uint32_t computed; // has one for each phase whose results are in their banks
} Handover;

typedef struct {
  Arena *arena;
  const CellProgram *program;
  Fold fold;
  TaskSystem *tasks;
  Banks *of_feed, *of_drain;
  Handover *handovers; // for each argument, and then the result
} ArrayParts;

void add_cells(ArrayParts *parts);
// `argument` is their count for the result. One with no banks gets no task.
void add_mover(const ArrayParts *parts, uint32_t argument);
