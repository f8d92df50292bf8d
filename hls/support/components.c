// Kosaraju's algorithm.
#include "support/components.h"

// Nodes in the order in which a depth-first search along the edges is done with them.
static IndexVector finishing_order(Arena *arena, uint32_t node_count,
                                   const IndexVector *successors) {
  IndexVector finished = {0}, path = {0};
  uint32_t *next_edges = NEW_ARRAY(arena, uint32_t, node_count); // from one
  for (uint32_t root = 0; root < node_count; root++) {
    if (!next_edges[root]) {
      next_edges[root] = 1;
      PUSH(arena, &path, root);
    }
    while (path.count) {
      IndexVector targets = successors[LAST(path)];
      if (next_edges[LAST(path)] > targets.count) {
        PUSH(arena, &finished, POP(&path));
        continue;
      }
      uint32_t target = targets.items[next_edges[LAST(path)]++ - 1];
      if (!next_edges[target]) {
        next_edges[target] = 1;
        PUSH(arena, &path, target);
      }
    }
  }
  return finished;
}

Components strong_components(Arena *arena, uint32_t node_count, const IndexVector *successors) {
  IndexVector *predecessors = NEW_ARRAY(arena, IndexVector, node_count);
  for (uint32_t node = 0; node < node_count; node++)
    FOR_EACH (target, successors[node])
      PUSH(arena, &predecessors[*target], node);
  Components components = {.component_of = NEW_ARRAY(arena, uint32_t, node_count)};
  bool *is_placed = NEW_ARRAY(arena, bool, node_count);
  IndexVector finished = finishing_order(arena, node_count, successors), pending = {0};
  FOR_EACH_REVERSE (root, finished) {
    if (is_placed[*root])
      continue;
    PUSH(arena, &pending, *root);
    while (pending.count) {
      uint32_t node = POP(&pending);
      if (is_placed[node])
        continue;
      is_placed[node] = true;
      components.component_of[node] = components.roots.count;
      FOR_EACH (source, predecessors[node])
        PUSH(arena, &pending, *source);
    }
    PUSH(arena, &components.roots, *root);
  }
  return components;
}
