// The logarithm to base 2 of a magnitude, to LOGARITHM_BITS significant bits, as the function
// LOGARITHM. Included once for each precision.
//
// A table gives a short factor that brings the significand to 1 + z, with z below 2^-7, and the
// logarithm of that factor. Near 1 the factor is exact and so is z, so nothing cancels.

static Logarithm LOGARITHM(Word word) {
  enum {
    ZEROS = TABLE_BITS + 1,
    OFFSET_BITS = FRACTION_BITS + FACTOR_BITS - ZEROS,
    ENTRY_BITS = LOGARITHM_BITS + ZEROS,
    POINT = PRECISION + LOGARITHM_BITS,
    WHOLE_BITS = EXPONENT_BITS + 1,
  };
#define ENTRY(high, low) ALIGN(WIDE(high, low), ENTRY_BITS)
  static const UINT(ENTRY_BITS) logarithms[] = {FACTOR_LOGARITHMS(ENTRY)};
#undef ENTRY
  Normal normal = normalize(word);
  UINT(ZEROS + 1) nearest = ALIGN((Fraction)normal.significand, ZEROS) + (UINT(ZEROS + 1))1;
  UINT(TABLE_BITS) index = nearest >> 1;
  UINT(1) is_near_two = TOP_BIT(nearest);
  UINT(FACTOR_BITS + 1) factor = factors[index];
  UINT(OFFSET_BITS + 1) offset = PRODUCT(normal.significand, is_near_two ? factor >> 1 : factor);
  bool is_below = TOP_BIT(offset);
  UINT(OFFSET_BITS) distance = is_below ? -offset : offset;
  __auto_type half_slope = POLYNOMIAL(LOGARITHM_COEFFICIENT, (LOGARITHM_BITS + 3) / ZEROS, distance,
                                      ZEROS, !is_below, LOGARITHM_BITS);
  UINT(WHOLE_BITS + POINT) term = ALIGN(PRODUCT(distance, half_slope), POINT - ZEROS + 1);
  term = INVERT_IF(is_below, term);
  UINT(WHOLE_BITS) whole = normal.exponent - (Exponent)BIAS + is_near_two;
  __auto_type upper = JOIN(whole, logarithms[index]) + ALIGN(term, WHOLE_BITS + ENTRY_BITS);
  __auto_type total = JOIN(upper, (UINT(POINT - ENTRY_BITS)) term);
  UINT(WHOLE_BITS - 1 + POINT) size = INVERT_IF(TOP_BIT(upper), total);
  Exponent exponent = (Exponent)(WHOLE_BITS - 2) - NORMALIZE(size);
  return (Logarithm){ALIGN(ALIGN(size, LOGARITHM_BITS), 128), exponent, field_of(word) < BIAS};
}

#undef LOGARITHM
#undef LOGARITHM_BITS
