// Long chains of shifts and `xor` in several forms, with values that are also read midway.
unsigned long long parities(unsigned long long wide, unsigned word, signed char byte,
                            unsigned out[3]) {
  unsigned shifter = word, field = word ^ byte;
  for (int i = 0; i < 16; i++)
    wide = wide >> 1 ^ (-(wide & 1) & 0xc96c5795d7870f42);
  for (int i = 0; i < 16; i++) {
    shifter = shifter << 1 | (~(shifter >> 3 ^ shifter >> 2 ^ shifter) & 1);
    out[0] = i == 9 ? shifter + 1 : 0;
    out[1] += i == 12 ? shifter : 0;
  }
  for (int i = 0; i < 12; i++)
    field = (field & 0x80 ? field << 1 : field << 1 ^ 0x11b) & 0xff5;
  out[2] = field ^ byte;
  return wide ^ (int)shifter;
}
