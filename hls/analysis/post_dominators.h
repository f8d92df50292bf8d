// Which blocks lie on every path from a block to the end of the call.
#pragma once

#include "ir/dominators.h"

// The dominators of the graph with its edges reversed. Its entry is the call's end, so each block's
// number there is one more.
typedef struct {
  Dominators reversed;
} PostDominators;

PostDominators post_dominators_find(Arena *arena, const Graph *graph);

static inline bool block_can_return(const PostDominators *after, BlockId block) {
  return after->reversed.tree_size[block + 1];
}
// The nearest; NO_BLOCK for the end of the call. The block must be able to return.
static inline BlockId post_dominator(const PostDominators *after, BlockId block) {
  return after->reversed.parent[block + 1] - 1;
}
// A block post-dominates itself.
static inline bool post_dominates(const PostDominators *after, BlockId later, BlockId block) {
  return dominates(&after->reversed, later + 1, block + 1);
}
