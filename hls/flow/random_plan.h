// For testing: a plan that the search could reach, whether or not it would choose it.
#pragma once

#include "flow/moves.h"

// Makes seeded random moves from `plan`.
Plan random_plan(Arena *arena, Linearity *linearity, Plan plan, uint64_t seed);
