// First come, first served: level by level from the sources, and within a level as the file has
// them.
#include "schedule/bounds.h"
#include "schedule/ready_list.h"
#include "schedule/solvers.h"
#include "support/heap.h"

Outcome solve_fcfs(Arena *arena, const Problem *problem, const Aim *aim) {
  Solution soonest = schedule_asap(arena, problem);
  int64_t *priorities = NEW_ARRAY(arena, int64_t, problem->operations.count);
  Heap as_written = {0};
  for (uint32_t index = 0; index < problem->operations.count; index++)
    heap_push(arena, &as_written, aim->places ? aim->places[index] : 0, index);
  for (uint32_t rank = 0; as_written.count; rank++) {
    uint32_t index = heap_pop(&as_written).index;
    priorities[index] = priority_pair(soonest.starts[index].step, rank);
  }
  return solve_by_priority(arena, problem, aim, priorities);
}
