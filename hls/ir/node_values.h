// A value for every node of a graph, each at a fixed place in one array of limbs. The interpreters
// of graphs and of netlists keep their state in it.
#pragma once

#include "ir/short_cut.h"

#include <string.h>

// A node that has a short cut, with the places of its operands.
typedef struct {
  const uint64_t *left, *right, *third;
  ShortCut cut; // of no width for any other node
} Instruction;

typedef struct NodeValues {
  const Graph *graph;
  uint64_t **of;   // each node; zero at first, but for constants
  bool *is_narrow; // whether a node and its operands each fit one limb
  size_t limb_count;
  Instruction *instructions;     // for each node
  struct NodeValues *of_routine; // in which to run each of the graph's
} NodeValues;

NodeValues node_values_create(Arena *arena, const Graph *graph);
void node_values_evaluate_slowly(const NodeValues *values, NodeId id);

// Sets a node that has a short cut, and returns whether it has.
static inline bool node_values_try_short_cut(const NodeValues *values, NodeId id) {
  const Instruction *own = &values->instructions[id];
  if (own->cut.width)
    *values->of[id] = short_cut_apply(own->cut, *own->left, *own->right, *own->third);
  return own->cut.width;
}

// Sets a pure node from its operands.
static inline void node_values_evaluate(const NodeValues *values, NodeId id) {
  if (!node_values_try_short_cut(values, id))
    node_values_evaluate_slowly(values, id);
}

static inline Bits node_values_bits(const NodeValues *values, NodeId id) {
  return bits_from_words(node_width(values->graph, id), values->of[id]);
}

static inline void copy_word(uint64_t *to, const uint64_t *from, uint32_t width) {
  if (width <= 64)
    *to = *from;
  else
    memcpy(to, from, words_for_width(width) * sizeof *to);
}
