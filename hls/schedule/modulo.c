// Each round places one iteration as if it were alone. Whatever then starts before an earlier
// iteration has released it gets a later floor, and the round is run again.
#include "schedule/modulo.h"

#include "schedule/bounds.h"
#include "schedule/reservations.h"
#include "support/number.h"

uint32_t resource_interval(Arena *arena, const Problem *problem, uint32_t *resource) {
  uint32_t *counts = NEW_ARRAY(arena, uint32_t, problem->limits.count), interval = 1;
  *resource = NO_RESOURCE;
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    const Operation *operation = &problem->operations.items[index];
    uint32_t limit = operation_limit(problem, index);
    uint32_t turns = limit ? (uint32_t)divide_up(++counts[operation->resource], limit) : 1;
    if (turns * operation->occupancy > interval) {
      interval = turns * operation->occupancy;
      *resource = operation->resource;
    }
  }
  return interval;
}

static bool raise_floors(const Problem *problem, const Solution *solution, Moment *floors) {
  bool has_raised = false;
  FOR_EACH (edge, problem->edges) {
    Moment release = edge_release(problem, solution, edge);
    if (edge->distance && moment_precedes(solution->starts[edge->to], release)) {
      floors[edge->to] = moment_precedes(floors[edge->to], release) ? release : floors[edge->to];
      has_raised = true;
    }
  }
  return has_raised;
}

// An interval that is too short takes them all, so a very large loop gets fewer.
static uint32_t most_rounds(const Problem *problem) {
  enum { FEWEST_ROUNDS = 6, MOST_ROUNDS = 48, MOST_VISITS = 300000 };
  int64_t affordable = MOST_VISITS / visits_per_pass(problem);
  return (uint32_t)MAX(MIN(affordable, MOST_ROUNDS), FEWEST_ROUNDS);
}

static bool try_interval(const Problem *problem, const uint32_t *order, Solution *solution) {
  Arena *arena = arena_create();
  Moment *floors = NEW_ARRAY(arena, Moment, problem->operations.count);
  bool is_placed = true, is_settled = false;
  for (uint32_t left = most_rounds(problem); left && is_placed && !is_settled; left--) {
    is_placed = place_in_order(arena, problem, order, floors, solution);
    is_settled = is_placed && !raise_floors(problem, solution, floors);
  }
  arena_destroy(arena);
  return is_settled;
}

Solution schedule_modulo(Arena *arena, const Problem *problem, uint32_t least, uint32_t most) {
  const uint32_t *order = problem->priorities
                              ? order_by_priority(arena, problem, problem->priorities)
                              : order_by_urgency(arena, problem);
  Solution solution = solution_create(arena, problem, least);
  // The strides grow, since far above the bounds there is little to lose.
  for (; solution.interval <= most; solution.interval += 1 + (solution.interval - least) / 3)
    if (try_interval(problem, order, &solution))
      return solution;
  solution.interval = 0;
  return solution;
}
