// The cheapest units that meet a deadline. Each set of limits is a question for `shorten`. Growing
// from the lower bounds and then trimming finds a good set; asking about every cheaper set, the
// cheapest first, finds the optimum or proves it.
#include "schedule/auto_search.h"

#include "schedule/auto_improve.h"
#include "schedule/bounds.h"
#include "schedule/exact_formula.h"
#include "support/heap.h"
#include "support/number.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Problem *problem;
  const Aim *aim;
  Effort effort;
  IndexVector priced;     // the resources that cost something and are used
  uint32_t *least, *most; // units of each resource
  Solution best;
  uint32_t *best_units;
} Search;

static uint32_t *copy_units(const Search *search, const uint32_t *units) {
  return arena_copy(search->arena, units, search->problem->limits.count, sizeof(uint32_t));
}

static Problem with_limits(const Search *search, uint32_t *units) {
  Problem problem = *search->problem;
  problem.limits.items = units;
  return problem;
}

static double cost_of(const Search *search, const uint32_t *units) {
  double cost = 0;
  FOR_EACH (resource, search->priced)
    cost += units[*resource] * search->aim->unit_costs[*resource];
  return cost;
}

// The most units of each priced resource that are busy at once.
static uint32_t *units_used(const Search *search, const Solution *solution) {
  uint32_t *units = copy_units(search, search->most);
  Arena *arena = arena_create();
  const uint32_t *used = solution_count_units(arena, search->problem, solution);
  FOR_EACH (resource, search->priced)
    units[*resource] = used[*resource];
  arena_destroy(arena);
  return units;
}

static void offer(Search *search, const Solution *solution) {
  uint32_t *units = units_used(search, solution);
  if (cost_of(search, units) < cost_of(search, search->best_units)) {
    solution_assign(search->problem, &search->best, solution);
    search->best_units = units;
  }
}

static Answer try_units(Search *search, uint32_t *units, Effort *effort) {
  Arena *arena = arena_create();
  Problem problem = with_limits(search, units);
  uint32_t deadline = search->aim->deadline;
  Solution solution = first_schedule(arena, &problem);
  effort->visits -= 3 * visits_per_pass(&problem);
  uint32_t bound = shorten(&problem, &solution, deadline, effort);
  if (solution.length <= deadline)
    offer(search, &solution);
  arena_destroy(arena);
  return solution.length <= deadline ? ANSWER_FITS
         : bound > deadline          ? ANSWER_IMPOSSIBLE
                                     : ANSWER_UNKNOWN;
}

// Starts each lower bound from the resource's work spread evenly over all steps.
static void find_priced(Search *search) {
  const Problem *problem = search->problem;
  uint32_t *counts = NEW_ARRAY(search->arena, uint32_t, problem->limits.count);
  uint64_t *work = NEW_ARRAY(search->arena, uint64_t, problem->limits.count);
  FOR_EACH (operation, problem->operations)
    if (operation->resource != NO_RESOURCE) {
      counts[operation->resource]++;
      work[operation->resource] += steps_of_work(operation);
    }
  for (uint32_t resource = 0; resource < problem->limits.count; resource++)
    if (counts[resource] && search->aim->unit_costs[resource] > 0) {
      PUSH(search->arena, &search->priced, resource);
      search->least[resource] = (uint32_t)divide_up(work[resource], search->aim->deadline);
      search->most[resource] = search->most[resource] ? search->most[resource] : counts[resource];
    }
}

// Bisects for the fewest units that counting allows while every other resource has its most.
static void raise_least(Search *search, uint32_t resource) {
  uint32_t *units = copy_units(search, search->most), *least = &search->least[resource];
  Problem problem = with_limits(search, units);
  for (uint32_t enough = search->best_units[resource];
       *least < enough && search->effort.visits > 0;) {
    Arena *arena = arena_create();
    units[resource] = (*least + enough) / 2;
    if (bound_by_paths(arena, &problem).length > search->aim->deadline)
      *least = units[resource] + 1;
    else
      enough = units[resource];
    search->effort.visits -= visits_per_pass(&problem);
    arena_destroy(arena);
  }
}

// One pass for each set, with a margin over the lower bounds that doubles.
static void grow(Search *search) {
  enum { WHOLE = 16 };
  uint32_t *units = copy_units(search, search->least);
  double tried = 0;
  for (uint64_t margin = 0;; margin = margin ? 2 * margin : 1) {
    FOR_EACH (resource, search->priced) {
      uint64_t least = search->least[*resource];
      units[*resource] =
          (uint32_t)MIN(least + divide_up(least * margin, WHOLE), search->best_units[*resource]);
    }
    double cost = cost_of(search, units);
    if (cost >= cost_of(search, search->best_units) ||
        (cost > tried && try_units(search, units, &(Effort){0}) == ANSWER_FITS))
      return;
    tried = cost;
  }
}

// Bisects each resource in turn, with a few rounds for each set and no solver.
static void trim(Search *search) {
  Effort brief = {.visits = search->effort.visits / 2};
  search->effort.visits -= brief.visits;
  FOR_EACH (resource, search->priced)
    for (uint32_t low = search->least[*resource];
         low < search->best_units[*resource] && brief.visits > 0;) {
      uint32_t *units = copy_units(search, search->best_units);
      units[*resource] = (low + units[*resource]) / 2;
      if (try_units(search, units, &brief) != ANSWER_FITS)
        low = units[*resource] + 1;
    }
  search->effort.visits += brief.visits;
}

typedef struct {
  uint32_t *units;
  uint32_t first_to_raise; // among the priced resources, so that each set is reached once
} Candidate;

// Doubles that are not negative are ordered as their bits are.
static int64_t key_of(double cost) {
  int64_t key;
  memcpy(&key, &cost, sizeof key);
  return key;
}

// Returns the cost of the cheapest set that was not ruled out.
static double try_cheaper_sets(Search *search) {
  VECTOR(Candidate) candidates = {0};
  Heap heap = {0};
  double bound = cost_of(search, search->best_units);
  PUSH(search->arena, &candidates, (Candidate){search->least, 0});
  heap_push(search->arena, &heap, 0, 0);
  while (heap.count) {
    Candidate candidate = candidates.items[heap_pop(&heap).index];
    double cost = cost_of(search, candidate.units);
    if (cost >= cost_of(search, search->best_units))
      break;
    if (search->effort.visits <= 0)
      return MIN(bound, cost);
    if (try_units(search, candidate.units, &search->effort) != ANSWER_IMPOSSIBLE)
      bound = MIN(bound, cost);
    for (uint32_t position = candidate.first_to_raise; position < search->priced.count;
         position++) {
      uint32_t resource = search->priced.items[position];
      uint32_t *units = copy_units(search, candidate.units);
      search->effort.visits -= search->problem->limits.count;
      if (++units[resource] > search->most[resource])
        continue;
      heap_push(search->arena, &heap, key_of(cost_of(search, units)), candidates.count);
      PUSH(search->arena, &candidates, (Candidate){units, position});
    }
  }
  return bound;
}

Outcome find_cheapest_units(Arena *arena, const Problem *problem, const Aim *aim, Effort effort) {
  Search search = {arena, problem, aim, effort, .best = first_schedule(arena, problem)};
  if (shorten(problem, &search.best, aim->deadline, &search.effort) > aim->deadline)
    return (Outcome){.solution = find_fewest_steps(arena, problem, effort).solution};
  if (search.best.length > aim->deadline)
    return (Outcome){.solution = search.best};
  search.least = copy_units(&search, problem->limits.items);
  search.most = copy_units(&search, problem->limits.items);
  find_priced(&search);
  search.best_units = units_used(&search, &search.best);
  FOR_EACH (resource, search.priced)
    raise_least(&search, *resource);
  grow(&search);
  trim(&search);
  double bound = try_cheaper_sets(&search);
  return (Outcome){.solution = search.best,
                   .is_proven = bound >= cost_of(&search, search.best_units),
                   .bound = bound};
}
