// Finds the least interval at which a one-block loop can run.
#pragma once

#include "schedule/block_problem.h"

typedef struct {
  BlockProblem block;
  Solution solution; // its interval is zero if no overlap was found
  uint32_t limiting_resource;
  IndexVector recurrence; // the operations that limit the interval, if no resource does
} Pipeline;

// Tries intervals from `least` to `most`, and marks the parameters that it bypasses.
Pipeline pipeline_block(Arena *arena, ProblemMaker *maker, BlockId block, uint32_t least,
                        uint32_t most, bool *is_bypassed);
