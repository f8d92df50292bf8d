// Copies nodes through the builder, within a graph or into a new one.
#pragma once

#include "ir/builder.h"

typedef struct {
  Builder builder;
  const Graph *from;
  NodeId *copies; // of the first `count` nodes; NO_NODE for one that stands for itself
  uint32_t count;
  BlockId *blocks; // where jumps now go; NULL within one graph
  void *context;   // the pass's own
} Rewriter;

// An empty block with the name, the place and the facts of another.
static inline Block block_like(const Block *model) {
  return (Block){.name = model->name, .location = model->location, .loop = model->loop};
}

// For copies within the graph, of the nodes that it has now.
Rewriter rewriter_begin(Arena *arena, Graph *graph);

// What stands for an old value now.
NodeId rewriter_value(Rewriter *rewriter, NodeId old);
NodeId rewriter_operand(Rewriter *rewriter, NodeId old, uint32_t index);
// Builds the node again on what stands for its operands. A non-zero `guard` joins its predicate.
NodeId rewriter_copy(Rewriter *rewriter, NodeId old, NodeId guard);
// Copies all of a block's nodes under a guard, and has the copies stand for them.
void rewriter_copy_nodes(Rewriter *rewriter, BlockId block, NodeId guard);
// What stands for each argument of a jump.
NodeVector rewriter_arguments(Rewriter *rewriter, NodeId jump);
// Has the values stand for the block's parameters.
void rewriter_bind(Rewriter *rewriter, BlockId block, NodeVector values);
// Puts a copy of a jump's target in the place of the jump, to run under its predicate.
void rewriter_absorb_target(Rewriter *rewriter, NodeId jump);
// Has every use of the block's parameters and nodes mean what now stands for them.
void rewriter_replace_block(Rewriter *rewriter, BlockId block);

// Makes what is to stand for a parameter, node or exit, in the builder's block.
typedef NodeId RewriteStep(Rewriter *rewriter, NodeId old);

// The step that changes nothing.
NodeId rewrite_unchanged(Rewriter *rewriter, NodeId old);
// A parameter that holds some of the bits of the old one.
NodeId rewrite_parameter(Rewriter *rewriter, NodeId old, uint32_t low, uint32_t width);
// A new, tidy graph, from one whose blocks have operands first. Its blocks are numbered in reverse
// postorder.
Graph *graph_rewrite(const Graph *graph, RewriteStep *step, void *context);
// Sweeps and simplifies the graph, which is destroyed.
Graph *graph_tidy(Graph *graph);
