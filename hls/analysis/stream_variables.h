// What is known of a stream that is a variable.
#pragma once

#include "analysis/loop_accesses.h"

enum { MOST_STREAM_WORDS = 1 << 24 }; // a bound beyond this is as good as none

static inline bool memory_is_stream_variable(const Memory *memory) {
  return memory->kind != MEMORY_ARGUMENT && memory->channel == CHANNEL_STREAM;
}

// Whether it is a store that empties a stream.
static inline bool node_empties_stream(const Graph *graph, NodeId id) {
  return node_opcode(graph, id) == OP_STORE && node_is_probe(graph, id);
}

// The store that empties the stream on the way to each of its words' accesses, which all lie in
// the same loop as it; else NO_NODE.
NodeId stream_beginning(const LoopForest *forest, NodeVector accesses);
// The most words that can wait in it, by the loops' bounds; zero where they do not say.
uint64_t stream_word_bound(const LoopForest *forest, MemoryId memory, NodeVector accesses);
// The last STREAM pragma about a stream or an array, or NULL.
const Directive *stream_wish(const Graph *graph, MemoryId memory);
