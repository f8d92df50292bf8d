// Hands the pragmas of each loop to its header.
#pragma once

#include "ir/graph.h"

// Of two pragmas that decide the same thing for one loop or function, the later stands.
void refuse_repeated_directives(Arena *arena, Interface *interface);
void attach_loop_wishes(Arena *arena, Graph *graph);

// A loop is known by where it starts.
static inline bool is_same_place(Location left, Location right) {
  return left.column == right.column && locations_share_line(left, right);
}
