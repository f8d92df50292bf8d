// Shared cases, fall-through, a default in the middle, and a switch that covers every value.
static unsigned quadrant(unsigned x) {
  switch (x & 3) {
  case 0:
    return x + 1;
  case 1:
    return x >> 3;
  case 2:
    return ~x;
  case 3:
    return x << 2;
  }
  __builtin_unreachable();
}

unsigned switch_cases(const unsigned char program[12], unsigned value) {
  for (int i = 0; i < 12; i++) {
    switch (program[i] & 15) {
    case 0:
    case 5:
    case 9:
      value += 17;
      break;
    case 1:
      value ^= 0x5a5a;
      // fall through
    default:
      value = quadrant(value);
      break;
    case 2:
      continue;
    case 14:
      return value;
    }
    value -= i;
  }
  return ~value;
}
