// Operations on a critical path, which have no mobility, come first; then the others by latest
// start.
#include "schedule/bounds.h"
#include "schedule/ready_list.h"
#include "schedule/solvers.h"

Outcome solve_critical_path(Arena *arena, const Problem *problem, const Aim *aim) {
  Solution soonest = schedule_asap(arena, problem);
  Solution latest = schedule_alap(arena, problem, soonest.length);
  int64_t *priorities = NEW_ARRAY(arena, int64_t, problem->operations.count);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    priorities[index] = priority_pair(latest.starts[index].step > soonest.starts[index].step,
                                      (uint32_t)latest.starts[index].step);
  return solve_by_priority(arena, problem, aim, priorities);
}
