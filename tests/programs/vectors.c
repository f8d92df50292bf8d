// GNU vectors are computed lane by lane.
typedef unsigned short Lanes __attribute__((vector_size(8)));

static Lanes mix(Lanes a, Lanes b) { return __builtin_shufflevector(a + b, a >> 1, 6, 0, 3, 5); }

unsigned vectors(unsigned short data[8], unsigned char lane) {
  Lanes low, high;
  __builtin_memcpy(&low, data, sizeof low);
  __builtin_memcpy(&high, data + 4, sizeof high);
  low = mix(low, high) ^ (Lanes)(low > high);
  low[lane % 4] = lane;
  __builtin_memcpy(data, &low, sizeof low);
  return __builtin_reduce_max(low) + __builtin_reduce_xor(high) + high[lane / 4 % 4];
}
