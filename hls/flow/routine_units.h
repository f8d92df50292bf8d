// Makes a routine into the plan of a function unit that takes new operands in every cycle.
#pragma once

#include "flow/stages.h"

// For each routine of the graph; empty for one that nothing applies. The caller destroys
// their bodies.
RoutineUnit *routine_units_plan(Arena *arena, const Flow *flow, const Plan *plan,
                                const Graph *graph);
