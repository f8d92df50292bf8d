// As late as possible: operations are placed backwards from a far horizon, and then the whole is
// moved to end at the deadline. Only a memory's ports make one start sooner than it must.
#include "schedule/bounds.h"
#include "schedule/reservations.h"
#include "schedule/solvers.h"
#include "support/number.h"

enum { HORIZON = INT32_MAX / 2 };

Outcome solve_alap(Arena *arena, const Problem *problem, const Aim *aim) {
  Solution soonest = schedule_asap(arena, problem), latest = solution_create(arena, problem, 0),
           mirrored = solution_create(arena, problem, 0);
  const uint32_t *order =
      order_by_priority(arena, problem, steps_as_priorities(arena, problem, &soonest));
  Reservations mirror = reservations_begin(arena, problem, &mirrored);
  int32_t end = HORIZON, first = HORIZON - (int32_t)aim->deadline;
  FOR_EACH (operation, problem->operations)
    end = MAX(end, HORIZON + (int32_t)operation->occupancy);
  for (uint32_t position = problem->operations.count; position--;) {
    place_latest(&mirror, end, HORIZON, order[position], &latest);
    first = MIN(first, latest.starts[order[position]].step);
  }
  // A solution's times say when operands do arrive, not when they may.
  for (uint32_t index = 0; index < problem->operations.count; index++)
    latest.starts[index] =
        earliest_start(problem, &latest, index, (Moment){latest.starts[index].step - first, 0});
  solution_measure(problem, &latest);
  return (Outcome){.solution = latest};
}
