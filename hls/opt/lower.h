// Operations rebuilt from ones that the target does better.
#pragma once

#include "opt/passes.h"

typedef struct {
  const Target *target;
  bool spills; // builds a product from adders if too few DSP blocks are left for it
  double blocks_left;
  bool keeps_multipliers; // even by a constant
} Lowering;

// A product as shifts and adds, one multiplier or several, whichever the target's costs favour.
NodeId lower_product(Builder *builder, Lowering *lowering, uint32_t width, NodeId left,
                     NodeId right, bool is_signed);
// A quotient or remainder as a divider and sign logic, or by a constant as a product.
NodeId lower_division(Builder *builder, Lowering *lowering, Opcode opcode, NodeId dividend,
                      NodeId divisor);
