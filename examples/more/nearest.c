/* Labels each of 128 points in four dimensions with the nearest of eight centres. */
#include <stdint.h>

void nearest(const int8_t points[512], const int8_t centres[32], uint8_t labels[128]) {
  for (int point = 0; point < 128; point++) {
    int32_t least = INT32_MAX;
    for (int centre = 0; centre < 8; centre++) {
      int32_t distance = 0;
      for (int axis = 0; axis < 4; axis++) {
        int offset = points[point * 4 + axis] - centres[centre * 4 + axis];
        distance += offset * offset;
      }
      if (distance < least) {
        least = distance;
        labels[point] = (uint8_t)centre;
      }
    }
  }
}
