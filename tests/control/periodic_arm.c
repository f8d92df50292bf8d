// cycles: 4000
// Unrolling decides the branch, so the loop must stay one block.
#define STEP(key) key = (key >> 3) ^ table[key & 255]
#define FOUR_STEPS(key) STEP(key), STEP(key), STEP(key), STEP(key)

void periodic_arm(const unsigned table[256], unsigned char text[256], unsigned key) {
  for (int i = 0; i < 256; i++) {
    if (i % 8 == 0) {
      FOUR_STEPS(key), FOUR_STEPS(key), FOUR_STEPS(key);
      FOUR_STEPS(key), FOUR_STEPS(key), FOUR_STEPS(key);
    }
    text[i] ^= key >> i % 8;
  }
}
