#include "schedule/postpone.h"

#include "schedule/reservations.h"
#include "support/number.h"

// The bits that one more step of delay holds for each operation's operands. A value with several
// users is shared out among them, and one that can itself be postponed more cheaply counts as that.
static double *operand_costs(Arena *arena, const Problem *problem) {
  double *costs = NEW_ARRAY(arena, double, problem->operations.count);
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    const Operation *operation = &problem->operations.items[index];
    EdgeVector inputs = edges_into(problem, index), outputs = edges_out_of(problem, index);
    double cost = MIN(costs[index], operation->width), users = 0;
    FOR_EACH (edge, inputs)
      if (edge->distance && operation->resource == NO_RESOURCE) // a recurrence holds it in place
        cost = operation->width;
    FOR_EACH (edge, outputs)
      users += edge->is_data;
    FOR_EACH (edge, outputs)
      costs[edge->to] += edge->is_data && !edge->distance ? cost / users : 0;
  }
  return costs;
}

static bool feeds_this_iteration(const Problem *problem, uint32_t index) {
  EdgeVector edges = edges_out_of(problem, index);
  FOR_EACH (edge, edges)
    if (edge->is_data && !edge->distance)
      return true;
  return false;
}

// From the last operation back. In `latest`, an operation that has been seen has the latest arrival
// that its successors allow, and one that has not has the arrival that it is known to bear.
void postpone_operations(Arena *arena, const Problem *problem, Solution *solution) {
  const double *costs = operand_costs(arena, problem);
  Reservations reservations = reservations_begin(arena, problem, solution);
  Solution latest = *solution;
  latest.starts = arena_copy(arena, solution->starts, problem->operations.count, sizeof(Moment));
  for (uint32_t index = 0; index < problem->operations.count; index++)
    reservation_restore(&reservations, index);
  for (uint32_t index = problem->operations.count; index--;) {
    const Operation *operation = &problem->operations.items[index];
    Moment bound = latest_start(problem, &latest, index, solution->length),
           *start = &solution->starts[index];
    bool is_movable = !operation->is_eager && (!solution->interval || operation->occupancy == 1);
    if (bound.step > start->step && is_movable && costs[index] <= operation->width &&
        feeds_this_iteration(problem, index)) {
      enum { MOST_TRIES = 16 };
      int32_t step = bound.step, floor = MAX(start->step, bound.step - MOST_TRIES);
      reservation_release(&reservations, index);
      while (step > floor && !reservation_fits(&reservations, index, step))
        step--;
      *start = step > floor ? (Moment){step, 0} : *start;
      reservation_take(&reservations, index);
    }
    latest.starts[index] =
        start->step == bound.step ? bound : loosest_at(problem, index, start->step);
  }
}
