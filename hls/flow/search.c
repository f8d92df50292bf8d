#include "flow/search.h"

Plan search_plan(Arena *arena, const Flow *flow, const Graph *prepared) {
  (void)arena, (void)flow, (void)prepared;
  return (Plan){0};
}
