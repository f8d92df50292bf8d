#include <stdint.h>

enum { LENGTH = 16 };

// A letter's place is the number of letters that go before it.
void sort(const uint8_t text[LENGTH], uint8_t sorted[LENGTH]) {
  for (int i = 0; i < LENGTH; i++) {
    int place = 0;
    for (int j = 0; j < LENGTH; j++)
      place += text[j] < text[i] || (text[j] == text[i] && j < i);
    sorted[place] = text[i];
  }
}
