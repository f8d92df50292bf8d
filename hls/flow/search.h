// Picks the plan that serves the goal best, by building candidates and comparing their estimates.
#pragma once

#include "flow/stages.h"

// The effort is bounded by work done, not by time, so the choice is the same on every machine.
Plan search_plan(Arena *arena, const Flow *flow, const Graph *prepared);
