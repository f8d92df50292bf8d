#include "schedule/bounds.h"

#include "support/heap.h"

Solution schedule_asap(Arena *arena, const Problem *problem) {
  Solution asap = solution_create(arena, problem, 0);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    asap.starts[index] = earliest_start(problem, &asap, index, (Moment){0});
  solution_measure(problem, &asap);
  return asap;
}

Solution schedule_alap(Arena *arena, const Problem *problem, uint32_t length) {
  Solution alap = solution_create(arena, problem, 0);
  for (uint32_t index = problem->operations.count; index--;)
    alap.starts[index] = latest_start(problem, &alap, index, length);
  alap.length = length;
  return alap;
}

uint32_t *order_by_urgency(Arena *arena, const Problem *problem) {
  Solution alap = schedule_alap(arena, problem, INT32_MAX);
  uint32_t *order = NEW_ARRAY(arena, uint32_t, problem->operations.count);
  Heap heap = {0};
  for (uint32_t index = 0; index < problem->operations.count; index++)
    heap_push(arena, &heap, alap.starts[index].step, index);
  for (uint32_t position = 0; heap.count; position++)
    order[position] = heap_pop(&heap).index;
  return order;
}

uint32_t *order_by_priority(Arena *arena, const Problem *problem, const int64_t *priorities) {
  uint32_t *order = NEW_ARRAY(arena, uint32_t, problem->operations.count);
  uint32_t *waits = count_predecessors(arena, problem);
  Heap ready = {0};
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (!waits[index])
      heap_push(arena, &ready, priorities[index], index);
  for (uint32_t position = 0; ready.count; position++) {
    order[position] = heap_pop(&ready).index;
    EdgeVector edges = edges_out_of(problem, order[position]);
    FOR_EACH (edge, edges)
      if (!edge->distance && !--waits[edge->to])
        heap_push(arena, &ready, priorities[edge->to], edge->to);
  }
  return order;
}

int64_t *steps_as_priorities(Arena *arena, const Problem *problem, const Solution *solution) {
  int64_t *priorities = NEW_ARRAY(arena, int64_t, problem->operations.count);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    priorities[index] = solution->starts[index].step;
  return priorities;
}
