// What the pure operations mean. Constant folding and the interpreters all ask here.
#pragma once

#include "ir/graph.h"

// The result of a wiring, logic, arithmetic or comparison node for these values of its operands.
Bits evaluate(const Node *node, const Bits *operands);
