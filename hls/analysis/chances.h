// Which way control goes: by the traffic of exits where they have it, and else by guess.
#pragma once

#include "analysis/loops.h"

// For each exit, by node, the chance that its block leaves by it.
double *exit_chances(Arena *arena, const LoopForest *forest);

// Whether it is guessed to refill or flush a buffer, in few iterations of the loop around it.
bool loop_is_seldom_entered(const LoopForest *forest, const Loop *loop);
// How often a call runs a block. Without traffic, it takes every branch but those to such loops.
double likely_runs_of(const LoopForest *forest, BlockId block);
