// The range of an operation's result from the ranges of its operands.
#pragma once

#include "analysis/range.h"
#include "ir/graph.h"

// For a pure node. `ranges` is indexed by node.
Range range_of_operation(const Graph *graph, const Range *ranges, NodeId id);

// Narrows the range of a value by what a condition, when set or clear, says about it.
Range range_refine(const Graph *graph, const Range *ranges, NodeId value, Range range,
                   NodeId condition, bool is_set);
