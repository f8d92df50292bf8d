// Parts the accesses that a block makes of one memory into lanes, which need no order between them.
#pragma once

#include "ir/graph.h"

typedef struct {
  uint32_t count;
  uint32_t *of_access; // lanes are numbered as they first appear
} Lanes;

Lanes single_lane(Arena *arena, NodeVector accesses);
// In a block that is a loop, the lanes are apart for as long as it goes round.
Lanes find_lanes(Arena *arena, const Graph *graph, NodeVector accesses, bool is_loop);
