// Tests that a transformation kept a graph's meaning, by replaying seeded random calls on it.
#pragma once

#include "ir/graph.h"

typedef struct Behaviour Behaviour;

// Keeps only calls that are defined and end soon enough. The record does not refer to the graph.
Behaviour *behaviour_record(Arena *arena, const Graph *graph);
// Zero where random inputs never gave such a call, so that a check shows nothing.
uint32_t behaviour_call_count(const Behaviour *behaviour);

// The first output of the graph that differs from the record, in words; NULL if none does.
const char *behaviour_find_difference(Arena *arena, const Behaviour *behaviour, const Graph *graph);
// Makes that an internal error, which names the stage that made the graph.
void behaviour_check(const Behaviour *behaviour, const Graph *graph, const char *stage);
