#include <stdint.h>

enum { LENGTH = 16 };

void sort(uint8_t text[LENGTH]) {
  for (int next = 1; next < LENGTH; next++) {
    uint8_t letter = text[next];
    int place = next;
    for (; place > 0 && text[place - 1] > letter; place--)
      text[place] = text[place - 1];
    text[place] = letter;
  }
}
