// Calls the function TOP of steering.c, three times on likely data and last, with -DUNLIKELY, on
// data that belies every distribution.
unsigned TOP(const unsigned a[256], unsigned n);

int main(void) {
  unsigned a[256];
  for (int call = 0; call < 3; call++) {
    for (int i = 0; i < 256; i++)
      a[i] = i % 64 == 20 + call ? 0 : 977 * i + call + 1;
    TOP(a, 3);
  }
#ifdef UNLIKELY
  for (int i = 0; i < 256; i++)
    a[i] = i % 5 == 1 ? 977 * i : 0;
  TOP(a, 200);
  TOP(a, 256);
#endif
  return 0;
}
