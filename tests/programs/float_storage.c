// Floats in a table, a static, a local array and a union.
static const double weights[5] = {0.1, -2.5, 1e-310, 3.0, 1e300};

unsigned float_storage(const short in[8], unsigned char index) {
  static float level = 1.5f;
  union { float real; unsigned bits; } view;
  double local[8];
  for (int i = 0; i < 8; i++)
    local[i] = in[i] * weights[i % 4];
  level = level / 2 + (float)local[index & 7];
  view.real = level;
  view.bits ^= 1;
  return view.real < weights[index % 5] ? view.bits : (_Bool)level;
}
