// When two words of a type count as the same. rtl_templates/weft_sim_vectors.v has the same rules.
#pragma once

#include "ir/interface.h"
#include "support/bits.h"

// The relative error that a float and a double may have.
typedef struct {
  double of_float, of_double;
} Tolerance;

Bits member_bits(const Member *member, Bits word);
// Padding is not compared, and one NaN is as good as another. NULL if all members agree.
const Member *first_differing_member(MemberVector members, Bits actual, Bits expected,
                                     Tolerance tolerance);
