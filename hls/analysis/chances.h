// Which way control goes: by the traffic of exits where they have it, and else by guess.
#pragma once

#include "analysis/loops.h"

// For each exit, by node, the chance that its block leaves by it.
double *exit_chances(Arena *arena, const LoopForest *forest);
