/* Counts how many of 64 keys are in a sorted table, by binary search. */
#include <stdint.h>

uint8_t lookup(const int32_t table[1000], const int32_t keys[64]) {
  uint8_t found = 0;
  for (int n = 0; n < 64; n++) {
    int low = 0, high = 1000;
    while (low < high) {
      int middle = (low + high) / 2;
      if (table[middle] < keys[n])
        low = middle + 1;
      else
        high = middle;
    }
    found += low < 1000 && table[low] == keys[n];
  }
  return found;
}
