// Turns control flow into data flow.
#pragma once

#include "elastic/circuit.h"
#include "tech/target.h"

// A circuit whose only buffers are those that start with a token. The graph gains constants.
Circuit *circuit_from_graph(Arena *arena, Graph *graph, const Target *target);

// A call may end while tokens that nothing needs are still on their way to sinks, and its scalar
// arguments then change. This puts a slot behind each condition that is made from one, so that all
// steers and merges see the same value.
void circuit_hold_conditions(Circuit *circuit);
