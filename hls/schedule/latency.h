// How many cycles a call takes, from the schedule and the loops' trip counts.
#pragma once

#include "schedule/schedule.h"

#define UNKNOWN_CYCLES UINT64_MAX

typedef struct {
  uint64_t minimum, maximum; // the maximum may be UNKNOWN_CYCLES
  double likely;             // with guesses for what is unknown
  double *of_loop; // for each header, the likely cycles of a call that are spent in its loop
  double expected; // the mean by distributions or a profile; zero where they do not give it
} Latency;

Latency latency_find(Arena *arena, const Schedule *schedule);
// The same if loops kept to their LOOP_TRIPCOUNT.
Latency latency_as_hinted(Arena *arena, const Schedule *schedule);
// Without a schedule: `steps` has, for each exit, the cycles from its block's start to the next's.
Latency latency_of_steps(Arena *arena, const Graph *graph, const uint32_t *steps, bool takes_hints);
// The cycles from one run of a block that repeats itself to the next; zero for any other block.
uint32_t block_interval(const Schedule *schedule, BlockId block);
