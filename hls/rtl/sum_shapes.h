// Ways to write a sum that keep synthesis and routing from making a poor job of it.
#pragma once

#include "ir/builder.h"

// Yosys merges a run of sums into carry-save adders, which from four terms up are much larger than
// a carry chain for each. It does not see a sum behind two inversions, which later cancel.
NodeId fence(Graph *logic, NodeId value);

// nextpnr-ice40 never finishes routing a carry cell with one net on both inputs, as where a value
// is added to its own arithmetic shift. Those top bits need no adder: the carry decides them.
NodeId sum_below_shared_sign(Builder *builder, Opcode opcode, NodeId left, NodeId right);
