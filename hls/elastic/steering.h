// Turns control flow into data flow.
#pragma once

#include "elastic/circuit.h"
#include "tech/target.h"

// A circuit whose only buffers are those that start with a token. The graph gains constants.
Circuit *circuit_from_graph(Arena *arena, Graph *graph, const Target *target);
