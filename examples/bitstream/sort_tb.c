#include <stdint.h>
#include <stdio.h>

void sort(const uint8_t text[16], uint8_t sorted[16]);

int main(void) {
  uint8_t sorted[16];
  sort((const uint8_t *)"thequickbrownfox", sorted);
  printf("%.16s\n", sorted);
  return 0;
}
