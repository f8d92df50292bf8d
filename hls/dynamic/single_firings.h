// Makes a processor of a graph: it runs one firing at a time, as its timetable assumes.
#pragma once

#include "ir/graph.h"

// Whether the C of some actor in the graph has a loop. Firings without one may share a pipeline.
bool has_actor_loops(const Graph *graph);
// Keeps the flow from overlapping the loops of different firings, and from widening an actor's
// loops by what lies around them. So an actor takes as long in a processor as it does alone.
void keep_firings_apart(Arena *arena, Graph *graph);
