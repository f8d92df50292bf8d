#include "../kernels/inputs.h"

void relax(const uint8_t from[1024], const uint8_t to[1024], const float length[1024],
           float distance[256]);

int main(void) {
  static uint8_t from[1024], to[1024];
  static float length[1024], distance[256];
  FILL(from, draw());
  FILL(to, draw());
  FILL(length, (float)between(1, 999) / 10);
  FILL(distance, 1e9f);
  distance[0] = 0;
  for (int round = 0; round < 2; round++)
    relax(from, to, length, distance);
  return 0;
}
