// Affine C loop nests as recurrence equations, by exact dataflow analysis.
#pragma once

#include "systolic/system.h"

// From the graph as the front end gives it, which is left as it is. The system has no parameters,
// and its inputs and outputs are arrays by rows. What is not an affine nest is refused, with its
// line. The result is not yet localised.
System *system_from_nests(Arena *arena, const Graph *graph);
