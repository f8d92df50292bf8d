// A static array is banked with its contents, and one access may fall into any bank.
// options: --optimize speed --budget lut=2000
// cycles: 80
unsigned banked_state(unsigned key, unsigned short place) {
  static unsigned words[600] = {1, 2, 3, 4, 5, 6, 7, [599] = 9};
  for (int i = 0; i < 600; i++)
    words[i] = words[i] * 5 ^ key;
  return words[place % 600];
}
