// No resource can do with fewer units than its work over the deadline. The margin above that is
// bisected for all resources together, which keeps them in balance, and then for each, dearest
// first.
#include "schedule/unit_search.h"

#include "support/heap.h"
#include "support/number.h"

#include <string.h>

typedef struct {
  const Problem *problem;
  const Aim *aim;
  LimitedSolver *solve;
  const void *context;
  Solution best;
  uint32_t *least, *used; // units of each resource: the bound, and those of the best
} UnitSearch;

static uint32_t *least_units(Arena *arena, const Problem *problem, uint32_t deadline) {
  uint32_t *least = NEW_ARRAY(arena, uint32_t, problem->limits.count);
  FOR_EACH (operation, problem->operations)
    if (operation->resource != NO_RESOURCE)
      least[operation->resource] += operation->occupancy;
  for (uint32_t resource = 0; resource < problem->limits.count; resource++)
    least[resource] = (uint32_t)divide_up(least[resource], deadline);
  return least;
}

// `chosen` is one resource, or NO_RESOURCE for all that cost something.
static bool is_chosen(const UnitSearch *search, uint32_t chosen, uint32_t resource) {
  return search->aim->unit_costs[resource] > 0 && (chosen == NO_RESOURCE || chosen == resource);
}

static bool try_margin(UnitSearch *search, uint32_t chosen, uint32_t margin) {
  Arena *scratch = arena_create();
  Problem trial = *search->problem;
  uint32_t *limits = trial.limits.items =
      arena_copy(scratch, trial.limits.items, trial.limits.count, sizeof *limits);
  for (uint32_t resource = 0; resource < trial.limits.count; resource++)
    if (is_chosen(search, chosen, resource))
      limits[resource] = MIN(search->used[resource], search->least[resource] + margin);
    else if (is_chosen(search, NO_RESOURCE, resource))
      limits[resource] = search->used[resource];
  Solution solution = search->solve(scratch, &trial, search->context);
  bool is_in_time = solution.length <= search->aim->deadline;
  if (is_in_time) {
    solution_assign(&trial, &search->best, &solution);
    memcpy(search->used, solution_count_units(scratch, &trial, &solution),
           trial.limits.count * sizeof *limits);
  }
  arena_destroy(scratch);
  return is_in_time;
}

static void bisect_margin(UnitSearch *search, uint32_t chosen) {
  uint32_t low = 0, high = 0;
  for (uint32_t resource = 0; resource < search->problem->limits.count; resource++)
    if (is_chosen(search, chosen, resource) && search->used[resource] > search->least[resource])
      high = MAX(high, search->used[resource] - search->least[resource]);
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (try_margin(search, chosen, middle))
      high = middle;
    else
      low = middle + 1;
  }
}

Solution search_units(Arena *arena, const Problem *problem, const Aim *aim, LimitedSolver *solve,
                      const void *context) {
  Solution first = solve(arena, problem, context);
  if (first.length > aim->deadline)
    return first;
  UnitSearch search = {problem,
                       aim,
                       solve,
                       context,
                       first,
                       least_units(arena, problem, aim->deadline),
                       solution_count_units(arena, problem, &first)};
  bisect_margin(&search, NO_RESOURCE);
  Heap dearest = {0};
  for (uint32_t resource = 0; resource < problem->limits.count; resource++)
    heap_push(arena, &dearest, -(int64_t)aim->unit_costs[resource], resource);
  while (dearest.count)
    bisect_margin(&search, heap_pop(&dearest).index);
  return search.best;
}
