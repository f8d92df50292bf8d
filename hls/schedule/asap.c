// As soon as possible. Only a memory's ports make an operation wait, and then the least urgent.
#include "schedule/bounds.h"
#include "schedule/ready_list.h"
#include "schedule/solvers.h"

Outcome solve_asap(Arena *arena, const Problem *problem, const Aim *aim) {
  (void)aim;
  Solution latest = schedule_alap(arena, problem, INT32_MAX);
  return (Outcome){
      .solution = serve_by_priority(arena, problem, steps_as_priorities(arena, problem, &latest))};
}
