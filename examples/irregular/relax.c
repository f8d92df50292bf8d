/* One round of Bellman and Ford's shortest paths. An edge waits for the one before only if that
   ends where it starts or ends. */
#include <stdint.h>

void relax(const uint8_t from[1024], const uint8_t to[1024], const float length[1024],
           float distance[256]) {
  for (int edge = 0; edge < 1024; edge++) {
    float through = distance[from[edge]] + length[edge], known = distance[to[edge]];
    distance[to[edge]] = through < known ? through : known;
  }
}
