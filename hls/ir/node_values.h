// A value for every node of a graph, each at a fixed place in one array of limbs. The interpreters
// of graphs and of netlists keep their state in it.
#pragma once

#include "ir/graph.h"

#include <string.h>

typedef struct {
  const Graph *graph;
  uint64_t **of;   // each node; zero at first, but for constants
  bool *is_narrow; // whether a node and its operands each fit one limb
  size_t limb_count;
} NodeValues;

NodeValues node_values_create(Arena *arena, const Graph *graph);
// Sets a pure node from its operands.
void node_values_evaluate(const NodeValues *values, NodeId id);

static inline Bits node_values_bits(const NodeValues *values, NodeId id) {
  return bits_from_words(node_width(values->graph, id), values->of[id]);
}

static inline void copy_word(uint64_t *to, const uint64_t *from, uint32_t width) {
  if (width <= 64)
    *to = *from;
  else
    memcpy(to, from, words_for_width(width) * sizeof *to);
}
