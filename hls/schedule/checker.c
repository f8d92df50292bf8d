#include "schedule/checker.h"

#include "support/map.h"

static int64_t slack(const Solution *solution, const Edge *edge) {
  return (int64_t)solution->starts[edge->to].step + (int64_t)edge->distance * solution->interval -
         solution->starts[edge->from].step - edge->latency;
}

static bool counts(const Solution *solution, const Edge *edge) {
  return !edge->distance || solution->interval;
}

static bool spread_arrivals(const Problem *problem, const Solution *solution, int64_t *arrivals) {
  bool has_risen = false;
  for (uint32_t index = 0; index < problem->edges.count; index++) {
    const Edge *edge = &problem->by_target[index];
    const Operation *source = &problem->operations.items[edge->from];
    int64_t arrival =
        (source->is_opaque ? source->output_delay : arrivals[edge->from] + source->input_delay) -
        edge->overlap;
    if (edge->is_data && counts(solution, edge) && !slack(solution, edge) &&
        arrival > arrivals[edge->to]) {
      arrivals[edge->to] = arrival;
      has_risen = true;
    }
  }
  return has_risen;
}

static const char *find_fault(Arena *arena, const Problem *problem, const Solution *solution) {
  FOR_EACH (edge, problem->edges)
    if (counts(solution, edge) && slack(solution, edge) < 0)
      return "an operation starts before its predecessor allows";
  int64_t *arrivals = NEW_ARRAY(arena, int64_t, problem->operations.count);
  while (spread_arrivals(problem, solution, arrivals))
    continue;
  Map taken = {0};
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    const Operation *operation = &problem->operations.items[index];
    int64_t start = solution->starts[index].step;
    if (start < 0 || start + operation->latency >= solution->length)
      return "an operation lies outside the schedule";
    if (arrivals[index] && arrivals[index] + operation->input_delay > problem->budget)
      return "a chain is longer than the clock allows";
    uint32_t limit =
        operation->resource == NO_RESOURCE ? 0 : problem->limits.items[operation->resource];
    for (int64_t step = start; limit && step < start + operation->occupancy; step++) {
      uint32_t slot = (uint32_t)(solution->interval ? step % solution->interval : step);
      if (++*map_slot(arena, &taken, pair_key(operation->resource, slot)) > limit)
        return "a step needs more units than there are";
    }
  }
  return NULL;
}

const char *solution_find_fault(const Problem *problem, const Solution *solution) {
  Arena *arena = arena_create();
  const char *fault = find_fault(arena, problem, solution);
  arena_destroy(arena);
  return fault;
}
