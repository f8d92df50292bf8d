#include "../kernels/inputs.h"

void floyd(uint16_t distance[576]);

int main(void) {
  static uint16_t distance[576];
  FILL(distance, between(1, 2000));
  floyd(distance);
  return 0;
}
