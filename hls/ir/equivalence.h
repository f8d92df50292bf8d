// Tests that a transformation kept a graph's meaning, by replaying seeded random calls on it.
#pragma once

#include "ir/interpreter.h"

typedef struct Behaviour Behaviour;

// Keeps only calls that are defined and end soon enough. The record does not refer to the graph.
Behaviour *behaviour_record(Arena *arena, const Graph *graph);
// Zero where random inputs never gave such a call, so that a check shows nothing.
uint32_t behaviour_call_count(const Behaviour *behaviour);

// What a record is replayed on.
typedef struct {
  const Interface *interface;
  void *context;
  // Begins a sequence of calls, for which the arena lasts.
  void (*reset)(void *context, Arena *arena, uint64_t noise_seed);
  // Says what went wrong, or returns NULL. `steps` is what the call took when it was recorded.
  const char *(*call)(void *context, ArgumentValue *arguments, uint64_t steps, Bits *result);
  bool (*is_spent)(const void *context); // ends the replay early; may be NULL
} Performer;

// The first output that differs from the record, in words; NULL if none does.
const char *behaviour_replay(Arena *arena, const Behaviour *behaviour, const Performer *performer);
// The same for a graph.
const char *behaviour_find_difference(Arena *arena, const Behaviour *behaviour, const Graph *graph);
// Makes that an internal error, which names the stage that made the graph.
void behaviour_check(const Behaviour *behaviour, const Graph *graph, const char *stage);
