// The operations of fixed.h, which includes this once for each width of word. `format` is that of
// the result, and no operand has more than `digits` once the points are aligned.

// No shift unless `places` is positive.
static inline WEFT_WORD WEFT_NAME(shift)(WEFT_WORD value, int places) {
  return places <= 0            ? value
         : places >= WEFT_WIDTH ? 0
                                : (WEFT_WORD)((WEFT_WORD_BITS)value << places);
}

// Shifts a whole number of last places to the left, and treats overflow. Only a product of two
// unsigned numbers can need the sign bit as a digit.
static inline uint64_t WEFT_NAME(fit)(int format, WEFT_WORD value, int places, bool is_signed) {
  WEFT_WORD most = (WEFT_WORD)(WEFT_MOST(format) >> places);
  WEFT_WORD least = (WEFT_WORD) - (-WEFT_LEAST(format) >> places);
  bool is_above = is_signed ? value > most : (WEFT_WORD_BITS)value > (WEFT_WORD_BITS)most;
  bool is_below = is_signed && value < least;
  return WEFT_LIMITED(format, is_above, is_below, WEFT_NAME(shift)(value, places));
}

// Of `floor`, plus a half if `has_half`, plus less than a half if `has_rest`.
static inline uint64_t WEFT_NAME(round)(int format, WEFT_WORD floor, bool has_half, bool has_rest) {
  int bias = WEFT_BIAS(format, floor < 0, (int)(floor & 1));
  int rises =
      (has_half & (bias >= 2)) | (has_rest & (bias == 3)) | (has_half & has_rest & (bias >= 1));
  return WEFT_NAME(fit)(format, floor + rises, 0, true);
}

static inline uint64_t WEFT_NAME(convert)(int format, int digits, WEFT_WORD value, int fraction,
                                          bool is_signed) {
  int dropped = fraction - WEFT_FRACTION(format);
  if (dropped <= 0)
    return WEFT_NAME(fit)(format, value, -dropped, is_signed);
  int places = dropped > WEFT_WIDTH ? WEFT_WIDTH - 1 : dropped - 1;
  WEFT_WORD halves = value >> places;
  WEFT_WORD floor = is_signed ? halves >> 1 : (WEFT_WORD)((WEFT_WORD_BITS)value >> places >> 1);
  bool has_rest = WEFT_NAME(shift)(value, WEFT_WIDTH + 1 - dropped) != 0;
  if (digits - dropped <= 62 && WEFT_DIGITS(format) < 64)
    return weft_fixed_round64(format, (int64_t)floor, halves & 1, has_rest);
  return WEFT_NAME(round)(format, floor, halves & 1, has_rest);
}

static inline uint64_t WEFT_NAME(add)(int format, int digits, WEFT_WORD left, int left_fraction,
                                      WEFT_WORD right, int right_fraction, bool subtracts) {
  left = WEFT_NAME(shift)(left, right_fraction - left_fraction);
  right = WEFT_NAME(shift)(right, left_fraction - right_fraction);
  return WEFT_NAME(convert)(format, digits + 1, subtracts ? left - right : left + right,
                            WEFT_GREATER(left_fraction, right_fraction), true);
}

static inline int WEFT_NAME(compare)(WEFT_WORD left, int left_fraction, WEFT_WORD right,
                                     int right_fraction) {
  left = WEFT_NAME(shift)(left, right_fraction - left_fraction);
  right = WEFT_NAME(shift)(right, left_fraction - right_fraction);
  return left < right ? -1 : left != right;
}

static inline uint64_t WEFT_NAME(divide)(int format, int digits, WEFT_WORD left, int left_fraction,
                                         WEFT_WORD right, int right_fraction) {
  (void)digits;
  int places = WEFT_FRACTION(format) + right_fraction - left_fraction;
  WEFT_WORD dividend = WEFT_NAME(shift)(left, places), divisor = WEFT_NAME(shift)(right, -places);
  if (!divisor)
    return left > 0 ? (uint64_t)WEFT_MOST(format) : left < 0 ? (uint64_t)WEFT_LEAST(format) : 0;
  WEFT_WORD rest = dividend % divisor;
  WEFT_WORD twice = 2 * (rest < 0 ? -rest : rest), whole = divisor < 0 ? -divisor : divisor;
  // A negative quotient that is not exact lies below what C's division gives.
  bool is_below = rest != 0 && (left < 0) != (right < 0);
  return WEFT_NAME(round)(format, (dividend / divisor) - is_below,
                          is_below ? twice <= whole : twice >= whole, rest != 0 && twice != whole);
}

#undef WEFT_WIDTH
#undef WEFT_WORD
#undef WEFT_WORD_BITS
#undef WEFT_NAME
