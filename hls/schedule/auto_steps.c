// The fewest steps under limits. Cheap means come first, and each stops where schedule and bound
// meet.
#include "schedule/auto_search.h"

#include "schedule/auto_improve.h"
#include "schedule/bounds.h"
#include "schedule/exact_formula.h"
#include "schedule/reservations.h"
#include "support/number.h"

typedef struct {
  const Problem *problem;
  Solution *best;
  uint32_t deadline;
  Effort *effort;
  LowerBound bound;
} Search;

Solution first_schedule(Arena *arena, const Problem *problem) {
  Solution solution = solution_create(arena, problem, 0);
  Arena *scratch = arena_create();
  place_in_order(scratch, problem, order_by_urgency(scratch, problem), NULL, &solution);
  arena_destroy(scratch);
  return solution;
}

static uint32_t goal_of(const Search *search) {
  return search->deadline ? search->deadline : search->bound.length;
}

static bool is_open(const Search *search) {
  return search->best->length > goal_of(search) && search->bound.length <= goal_of(search);
}

static void improve(Search *search, uint32_t rounds) {
  int64_t round_cost = 2 * visits_per_pass(search->problem);
  int64_t affordable = MIN(search->effort->visits / round_cost, rounds);
  if (is_open(search) && affordable > 0)
    search->effort->visits -= round_cost * improve_schedule(search->problem, search->best,
                                                            goal_of(search), (uint32_t)affordable);
}

// The two triangles of the bound's quadratic work are far lighter than passes that place.
static void strengthen_bound(Arena *arena, Search *search) {
  int64_t cost = visits_per_pass(search->problem) * search->problem->operations.count / 4;
  if (is_open(search) && cost <= search->effort->visits) {
    search->effort->visits -= cost;
    search->bound = bound_by_relatives(arena, search->problem);
  }
}

static void ask_solver(Search *search) {
  Effort *effort = search->effort;
  Answer answer = ANSWER_FITS;
  while (answer == ANSWER_FITS && is_open(search) && effort->solver_work > 0) {
    uint32_t length = search->deadline ? search->deadline : search->best->length - 1;
    int64_t spent = 0, allowance = MIN(effort->solver_work, effort->work_per_question);
    answer =
        decide_length(search->problem, &search->bound, length, allowance, &spent, search->best);
    effort->solver_work -= spent;
    if (answer == ANSWER_IMPOSSIBLE)
      search->bound.length = length + 1;
  }
}

uint32_t shorten(const Problem *problem, Solution *best, uint32_t deadline, Effort *effort) {
  enum { QUICK_ROUNDS = 4 };
  Arena *arena = arena_create();
  Search search = {
      problem, best, deadline, effort, {.length = schedule_asap(arena, problem).length}};
  bool is_small = problem->operations.count <= effort->most_operations;
  if (is_open(&search))
    search.bound = bound_by_paths(arena, problem);
  improve(&search, QUICK_ROUNDS);
  if (is_small)
    strengthen_bound(arena, &search);
  improve(&search, effort->rounds);
  if (is_small)
    ask_solver(&search);
  arena_destroy(arena);
  return search.bound.length;
}

Outcome find_fewest_steps(Arena *arena, const Problem *problem, Effort effort) {
  Solution first = first_schedule(arena, problem), best = first;
  best.starts = arena_copy(arena, first.starts, problem->operations.count, sizeof(Moment));
  uint32_t bound = shorten(problem, &best, 0, &effort);
  if (best.length < first.length)
    hasten_exits(problem, &first, &best);
  return (Outcome){.solution = best, .is_proven = best.length == bound, .bound = bound};
}
