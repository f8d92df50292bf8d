// Operations rebuilt from ones that the target does better.
#pragma once


#include "opt/passes.h"

// A product as shifts and adds, one multiplier or several, whichever the target's costs favour.
NodeId lower_product(Builder *builder, const Target *target, uint32_t width, NodeId left,
                     NodeId right, bool is_signed);
// A quotient or remainder as a divider and sign logic, or by a constant as a product.
NodeId lower_division(Builder *builder, const Target *target, Opcode opcode, NodeId dividend,
                      NodeId divisor);
