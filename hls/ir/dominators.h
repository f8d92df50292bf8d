// The order of a graph's blocks, and which of them lie on every path to which. Only jumps are
// edges.
#pragma once

#include "ir/graph.h"

// The tables are indexed by block.
typedef struct {
  BlockVector order;         // the reachable blocks, in reverse postorder
  uint32_t *position;        // in that order; UINT32_MAX for an unreachable block
  BlockId *parent;           // the immediate dominator; NO_BLOCK for the entry and the unreachable
  BlockVector *predecessors; // distinct and reachable, in that order
  // In a preorder of the dominator tree, a block's subtree is `tree_size` places from `tree_first`.
  uint32_t *tree_first, *tree_size;
} Dominators;

// Of the reachable blocks.
BlockVector graph_reverse_postorder(Arena *arena, const Graph *graph);
Dominators dominators_find(Arena *arena, const Graph *graph);

// For each block, the joins that it reaches first and does not strictly dominate.
BlockVector *dominance_frontiers(Arena *arena, const Graph *graph, const Dominators *dominators);

// A block dominates itself. False if either is unreachable.
static inline bool dominates(const Dominators *dominators, BlockId above, BlockId below) {
  return dominators->tree_size[below] &&
         dominators->tree_first[below] - dominators->tree_first[above] <
             dominators->tree_size[above];
}
