/* Shortest paths between all pairs of 24 nodes, in place. */
#include <stdint.h>

void floyd(uint16_t distance[576]) {
  for (int via = 0; via < 24; via++)
    for (int from = 0; from < 24; from++)
      for (int to = 0; to < 24; to++) {
        int detour = distance[from * 24 + via] + distance[via * 24 + to];
        if (detour < distance[from * 24 + to])
          distance[from * 24 + to] = (uint16_t)detour;
      }
}
