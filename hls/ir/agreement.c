#include "ir/agreement.h"

#include <math.h>
#include <string.h>

enum { FLOAT_WIDTH = 32 };

static double as_real(Bits bits) {
  float single;
  double twice;
  memcpy(&single, bits.words, sizeof single);
  memcpy(&twice, bits.words, sizeof twice);
  return bits.width == FLOAT_WIDTH ? single : twice;
}

static bool floats_agree(Bits actual, Bits expected, Tolerance tolerance) {
  double found = as_real(actual), wanted = as_real(expected);
  if (!isfinite(found) || !isfinite(wanted))
    return isnan(found) && isnan(wanted);
  double allowed = actual.width == FLOAT_WIDTH ? tolerance.of_float : tolerance.of_double;
  return bits_is_negative(actual) == bits_is_negative(expected) &&
         fabs(found - wanted) <= allowed * fabs(wanted);
}

Bits member_bits(const Member *member, Bits word) {
  return bits_resize(bits_shift_right(word, member->low, false), member->width, false);
}

const Member *first_differing_member(MemberVector members, Bits actual, Bits expected,
                                     Tolerance tolerance) {
  FOR_EACH (member, members) {
    Bits found = member_bits(member, actual), wanted = member_bits(member, expected);
    if (!bits_equal(found, wanted) && !(member->is_float && floats_agree(found, wanted, tolerance)))
      return member;
  }
  return NULL;
}
