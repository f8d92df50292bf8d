// Operations rebuilt from ones that the target does better.
#pragma once

#include "analysis/uses.h"
#include "opt/passes.h"

typedef struct {
  const Target *target;
  Uses uses; // in the old graph
} Lowering;

// A product as shifts and adds, one multiplier or several, whichever the target's costs favour.
NodeId lower_product(Builder *builder, const Target *target, uint32_t width, NodeId left,
                     NodeId right, bool is_signed);
// A quotient or remainder as a divider and sign logic, or by a constant as a product.
NodeId lower_division(Builder *builder, const Target *target, Opcode opcode, NodeId dividend,
                      NodeId divisor);
// A sum that a condition turns into a difference, as one adder; NO_NODE for any other node.
NodeId lower_conditional_sum(Rewriter *rewriter, NodeId old);
