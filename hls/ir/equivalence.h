// Tests that a transformation kept a graph's meaning, by replaying recorded calls on it.
#pragma once

#include "ir/agreement.h"
#include "ir/interpreter.h"

typedef struct Behaviour Behaviour;

// Keeps only calls that are defined and end soon enough. The record does not refer to the graph.
Behaviour *behaviour_record(Arena *arena, const Graph *graph);
// Zero where random inputs never gave such a call, so that a check shows nothing.
uint32_t behaviour_call_count(const Behaviour *behaviour);

// A record of calls that were made elsewhere, one after another from reset. It keeps the arrays
// that it is given, and goes by their values alone, not by `is_written`.
Behaviour *behaviour_begin(Arena *arena, Tolerance tolerance);
void behaviour_add_call(Arena *arena, Behaviour *behaviour, const ArgumentValue *inputs,
                        const ArgumentValue *outputs, CallOutcome outcome);

// Where a replay first left the record.
typedef struct {
  const char *text;        // NULL if it never did
  uint32_t sequence, call; // each from zero
  bool is_in_word;         // else the call did not end as it should
  OutputWord word;
} Difference;

const char *output_word_name(Arena *arena, const Interface *interface, OutputWord word);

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

Difference behaviour_replay(Arena *arena, const Behaviour *behaviour, const Performer *performer);
Difference behaviour_find_difference(Arena *arena, const Behaviour *behaviour, const Graph *graph);
// The same, unless the graph is the one that this function last found no difference in.
Difference behaviour_check(Arena *arena, const Behaviour *behaviour, const Graph *graph);
// In the call that differs, the node of this graph that fails or stores out of bounds, or else
// that last sets the word. NO_NODE if there is none.
NodeId behaviour_find_writer(const Behaviour *behaviour, const Graph *graph,
                             const Difference *difference);
