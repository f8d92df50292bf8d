// What the pure operations mean. Constant folding and the interpreters all ask here.
#pragma once

#include "ir/graph.h"

// The result of a wiring, logic, arithmetic or comparison node for these values of its operands.
Bits evaluate(const Node *node, const Bits *operands);

// The same, much faster, where the node and all of its operands have at most 64 bits. `widths` are
// the operands'.
uint64_t evaluate_narrow(const Node *node, const uint64_t *operands, const uint32_t *widths);
