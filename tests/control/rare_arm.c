// cycles: 8500
// Only one byte in eight pays for the chain of loads.
#define STEP(key) key = (key >> 3) ^ table[key & 255]
#define FOUR_STEPS(key) STEP(key), STEP(key), STEP(key), STEP(key)

void rare_arm(const unsigned table[256], unsigned char text[256], unsigned key) {
  for (int i = 0; i < 256; i++) {
    if ((text[i] & 7) == 0) {
      FOUR_STEPS(key), FOUR_STEPS(key), FOUR_STEPS(key);
      FOUR_STEPS(key), FOUR_STEPS(key), FOUR_STEPS(key);
    }
    text[i] ^= key >> i % 8;
  }
}
