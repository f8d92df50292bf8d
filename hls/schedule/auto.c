// The default scheduler: the best schedule that a small, fixed effort finds.
#include "schedule/auto_search.h"
#include "schedule/solvers.h"
#include "support/number.h"

// Effort grows with the block up to a ceiling, so that many small blocks cost little in all.
static Effort effort_for(const Problem *problem) {
  enum { MOST_VISITS = 2000000, MOST_SOLVER_WORK = 3000, MOST_OPERATIONS = 500 };
  int64_t count = problem->operations.count, pass = visits_per_pass(problem);
  int64_t solver_work = MIN(20 * count, MOST_SOLVER_WORK);
  return (Effort){.visits = count < 100000 ? MIN(20 * count * pass, MOST_VISITS) : 0,
                  .solver_work = solver_work,
                  .rounds = (uint32_t)MIN(5 * count, 800),
                  .work_per_question = solver_work / 2,
                  .most_operations = MOST_OPERATIONS};
}

Outcome solve_auto(Arena *arena, const Problem *problem, const Aim *aim) {
  if (aim->deadline)
    return find_cheapest_units(arena, problem, aim,
                               aim->is_hasty ? (Effort){0} : effort_for(problem));
  return aim->is_hasty ? (Outcome){.solution = first_schedule(arena, problem)}
                       : find_fewest_steps(arena, problem, effort_for(problem));
}
