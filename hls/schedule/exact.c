// The optimum with a proof, or else the best that a large, fixed effort finds and a bound.
#include "schedule/auto_search.h"
#include "schedule/solvers.h"
#include "support/number.h"

#include <math.h>

// A schedule that misses the deadline has no price.
static double price_of(Arena *arena, const Problem *problem, const Aim *aim,
                       const Solution *solution) {
  if (!aim->deadline)
    return solution->length;
  const uint32_t *units = solution_count_units(arena, problem, solution);
  double price = solution->length > aim->deadline ? INFINITY : 0;
  for (uint32_t resource = 0; resource < problem->limits.count; resource++)
    price += units[resource] * aim->unit_costs[resource];
  return price;
}

Outcome solve_exact(Arena *arena, const Problem *problem, const Aim *aim) {
  enum { MOST_VISITS = 40000000, MOST_SOLVER_WORK = 300000, MOST_OPERATIONS = 2000 };
  Outcome quick = solve_auto(arena, problem, aim);
  if (quick.is_proven || aim->is_hasty)
    return quick;
  int64_t count = problem->operations.count, solver_work = MIN(2000 * count, MOST_SOLVER_WORK);
  Effort effort = {.visits = MIN(2000 * count * visits_per_pass(problem), MOST_VISITS),
                   .solver_work = solver_work,
                   .rounds = (uint32_t)MIN(10 * count, 2000),
                   .work_per_question = aim->deadline ? solver_work / 3 : solver_work,
                   .most_operations = MOST_OPERATIONS};
  Outcome outcome = aim->deadline ? find_cheapest_units(arena, problem, aim, effort)
                                  : find_fewest_steps(arena, problem, effort);
  // The longer search takes another path, and may be less lucky.
  double quick_price = price_of(arena, problem, aim, &quick.solution);
  if (quick_price < price_of(arena, problem, aim, &outcome.solution)) {
    outcome.solution = quick.solution;
    outcome.is_proven = quick_price <= outcome.bound;
  }
  return outcome;
}
