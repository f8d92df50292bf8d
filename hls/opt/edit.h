// Edits of control flow that several passes make.
#pragma once

#include "analysis/loops.h"
#include "ir/rewriter.h"

// Points an exit at another block, with other arguments.
void retarget_jump(Graph *graph, NodeId jump, BlockId target, NodeVector arguments);
NodeVector exit_arguments(const Graph *graph, NodeId exit);
// A new block, without parameters, through which a jump now passes.
BlockId split_edge(Graph *graph, NodeId jump);
// A new parameter of a block, with the width, the name and the place of a value.
NodeId add_parameter_like(Graph *graph, BlockId block, NodeId value);
// Parameters for a block like those of another, which are returned.
NodeVector copy_parameters(Builder *builder, BlockId block, BlockId model);
// Has a choice among the edges' arguments, by a condition for each, stand for their target's
// parameters.
void bind_join(Arena *scratch, Rewriter *rewriter, NodeVector edges, NodeVector conditions);
// Joins the exits of a block that have the same target.
void merge_exits(Arena *scratch, Graph *graph, BlockId block);
// Switches an effect off, so that tidying removes it.
void cancel_effect(Graph *graph, NodeId effect);
// Of a loop that now does so many iterations in each.
LoopFacts divided_facts(LoopFacts facts, uint64_t factor);
// A local memory of one word, which promote_memories makes a value that starts as zero.
MemoryId add_scalar_variable(Graph *graph, const char *name, uint32_t width, Location location);
NodeId build_scalar_load(Builder *builder, MemoryId variable);
void build_scalar_store(Builder *builder, MemoryId variable, NodeId predicate, NodeId value);
// A new parameter of a simple loop: the value as it was one iteration ago, and zero at first.
NodeId delay_by_iteration(Builder *builder, const Loop *loop, NodeId value, const char *name);
