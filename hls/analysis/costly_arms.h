// The arms of branches that are better skipped than run under a predicate.
#pragma once

#include "analysis/loops.h"

// For each block, whether such an arm starts there.
bool *find_costly_arms(Arena *arena, const LoopForest *forest);
// The same where nothing is scheduled: any arm that has an effect or takes cycles.
bool *find_slow_arms(Arena *arena, const LoopForest *forest);
