// Builds an index from its linear form, on counters that start at zero.
#pragma once

#include "analysis/linear.h"
#include "ir/builder.h"

// A new parameter of a simple loop that counts in steps from zero.
NodeId add_counter(Graph *graph, const Loop *loop, uint32_t step);
// The same, unless the loop has one already.
NodeId loop_counter(Graph *graph, const Loop *loop, uint32_t step);

// The odd step of the counter that a term is built on.
uint32_t term_counter_step(Term term);

// Whether every loop that the form counts lies around the block.
bool linear_is_buildable(const LoopForest *forest, const Linear *form, BlockId block);
NodeId build_linear(Builder *builder, const LoopForest *forest, const Linear *form);
