/* A 3 x 3 median filter over a 48 x 48 image, by a network of exchanges. */
#include <stdint.h>

static void order(uint8_t *low, uint8_t *high) {
  uint8_t first = *low, second = *high;
  *low = first < second ? first : second;
  *high = first < second ? second : first;
}

void median(const uint8_t image[2304], uint8_t filtered[2304]) {
  for (int y = 1; y < 47; y++)
    for (int x = 1; x < 47; x++) {
      uint8_t window[9];
      for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
          window[i * 3 + j] = image[(y + i - 1) * 48 + x + j - 1];
      for (int row = 0; row < 9; row += 3) {
        order(&window[row], &window[row + 1]);
        order(&window[row + 1], &window[row + 2]);
        order(&window[row], &window[row + 1]);
      }
      order(&window[0], &window[3]);
      order(&window[3], &window[6]);
      order(&window[5], &window[8]);
      order(&window[2], &window[5]);
      order(&window[1], &window[4]);
      order(&window[4], &window[7]);
      order(&window[1], &window[4]);
      order(&window[2], &window[4]);
      order(&window[4], &window[6]);
      order(&window[2], &window[4]);
      filtered[y * 48 + x] = window[4];
    }
}
