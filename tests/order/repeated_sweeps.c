// The lanes of the inner loop must meet before it starts again, however short it is.
void repeated_sweeps(unsigned y[8], unsigned char rounds, unsigned char length) {
  for (int round = 0; round < rounds % 5; round++)
    for (int i = 0; i <= length % 3; i++)
      y[i] = y[i] * y[i] * 3 + round;
  y[7] = y[0];
}
