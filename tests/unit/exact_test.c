// `exact`, `auto`, their bounds and their formula against brute force, on small seeded problems
// with chaining and with multi-cycle and pipelined units. The checker alone says what is a
// schedule.
#include "schedule/auto_improve.h"
#include "schedule/auto_search.h"
#include "schedule/checker.h"
#include "schedule/exact_formula.h"
#include "schedule/solvers.h"
#include "support/diagnostic.h"
#include "support/number.h"

#include <math.h>

enum { RESOURCES = 2, BUDGET = 100 };
static const double unit_costs[RESOURCES] = {2.5, 1};

#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0 : fail_internal("line %d: %s", __LINE__, #condition))

static uint32_t draw(uint64_t *state, uint32_t count) {
  return (uint32_t)(random_next(state) % count);
}

static Operation random_operation(uint64_t *state, uint32_t resource) {
  uint32_t latency = resource == NO_RESOURCE ? 0 : draw(state, 3);
  return (Operation){.resource = resource,
                     .latency = latency,
                     .occupancy = 1 + draw(state, latency + 1),
                     .input_delay = (Picoseconds)draw(state, BUDGET + 10),
                     .output_delay = (Picoseconds)draw(state, BUDGET),
                     .is_opaque = latency || !draw(state, 4)};
}

static Problem random_problem(Arena *arena, uint64_t *state, uint32_t count) {
  Problem problem = {.budget = BUDGET};
  Operation pools[RESOURCES];
  for (uint32_t resource = 0; resource < RESOURCES; resource++) {
    pools[resource] = random_operation(state, resource);
    PUSH(arena, &problem.limits, draw(state, 6) ? 1 + draw(state, 2) : 0);
  }
  for (uint32_t to = 0; to < count; to++) {
    uint32_t kind = draw(state, RESOURCES + 1);
    PUSH(arena, &problem.operations,
         kind < RESOURCES ? pools[kind] : random_operation(state, NO_RESOURCE));
    for (uint32_t edges = to ? draw(state, 3) : 0; edges; edges--) {
      Edge edge = {.from = draw(state, to), .to = to, .is_data = draw(state, 5)};
      edge.latency = edge.is_data ? problem.operations.items[edge.from].latency : draw(state, 2);
      edge.overlap = draw(state, 3) ? 0 : (Picoseconds)draw(state, 40);
      PUSH(arena, &problem.edges, edge);
    }
  }
  problem_finish(arena, &problem);
  return problem;
}

// The first `count` operations, as a problem of their own.
static Problem prefix_of(const Problem *problem, uint32_t count) {
  Problem prefix = *problem;
  prefix.operations.count = count;
  prefix.edges.count = problem->first_by_target[count];
  return prefix;
}

static bool can_complete(const Problem *problem, Solution *solution, uint32_t placed) {
  Problem prefix = prefix_of(problem, placed);
  if (solution_find_fault(&prefix, solution))
    return false;
  if (placed == problem->operations.count)
    return true;
  for (int32_t step = 0; step < (int32_t)solution->length; step++) {
    solution->starts[placed].step = step;
    if (can_complete(problem, solution, placed + 1))
      return true;
  }
  return false;
}

static bool fits(Arena *arena, const Problem *problem, uint32_t length) {
  Solution solution = solution_create(arena, problem, 0);
  solution.length = length;
  return can_complete(problem, &solution, 0);
}

static double cheapest_by_force(Arena *arena, const Problem *problem, uint32_t deadline) {
  uint32_t most[RESOURCES] = {0}, units[RESOURCES];
  FOR_EACH (operation, problem->operations)
    if (operation->resource != NO_RESOURCE &&
        (!problem->limits.items[operation->resource] ||
         most[operation->resource] < problem->limits.items[operation->resource]))
      most[operation->resource]++;
  Problem limited = *problem;
  limited.limits.items = units;
  double least = INFINITY;
  for (units[0] = most[0] > 0; units[0] <= most[0]; units[0]++)
    for (units[1] = most[1] > 0; units[1] <= most[1]; units[1]++) {
      double cost = units[0] * unit_costs[0] + units[1] * unit_costs[1];
      least = cost < least && fits(arena, &limited, deadline) ? cost : least;
    }
  return least;
}

static double value_of(Arena *arena, const Problem *problem, const Aim *aim,
                       const Outcome *outcome) {
  EXPECT(!solution_find_fault(problem, &outcome->solution));
  if (!aim->deadline)
    return outcome->solution.length;
  const uint32_t *units = solution_count_units(arena, problem, &outcome->solution);
  return outcome->solution.length > aim->deadline
             ? INFINITY
             : units[0] * unit_costs[0] + units[1] * unit_costs[1];
}

// Returns the optimum, having held `auto` to it, hasty or not.
static double solve_all_ways(Arena *arena, const Problem *problem, uint32_t deadline) {
  Aim aim = {.deadline = deadline, .unit_costs = unit_costs};
  Outcome exact = solve_exact(arena, problem, &aim);
  double optimum = value_of(arena, problem, &aim, &exact);
  EXPECT(isinf(optimum) ? !exact.is_proven : exact.is_proven && exact.bound == optimum);
  for (int is_hasty = 0; is_hasty < 2; is_hasty++) {
    aim.is_hasty = is_hasty;
    Outcome quick = solve_auto(arena, problem, &aim);
    double value = value_of(arena, problem, &aim, &quick);
    EXPECT(quick.bound <= optimum && optimum <= value && (!quick.is_proven || value == optimum));
  }
  return optimum;
}

// Bounds settle most small problems, so the formula is asked directly, with the widest windows.
static void test_formula(Arena *arena, const Problem *problem, uint32_t optimum) {
  LowerBound paths = bound_by_paths(arena, problem);
  EXPECT(paths.length <= optimum && bound_by_relatives(arena, problem).length <= optimum);
  Solution solution = solution_create(arena, problem, 0);
  int64_t spent = 0;
  EXPECT(decide_length(problem, &paths, optimum, 100000, &spent, &solution) == ANSWER_FITS);
  EXPECT(solution.length == optimum && !solution_find_fault(problem, &solution));
  EXPECT(paths.length == optimum || decide_length(problem, &paths, optimum - 1, 100000, &spent,
                                                  &solution) == ANSWER_IMPOSSIBLE);
}

static void test_random_problem(uint64_t state, uint32_t count) {
  Arena *arena = arena_create();
  Problem problem = random_problem(arena, &state, count);
  uint32_t optimum = (uint32_t)solve_all_ways(arena, &problem, 0);
  test_formula(arena, &problem, optimum);
  uint32_t deadline = MAX(optimum - 1, 1) + draw(&state, 4);
  double cheapest = solve_all_ways(arena, &problem, deadline);
  EXPECT(isinf(cheapest) == (deadline < optimum));
  if (count <= 6) {
    EXPECT(fits(arena, &problem, optimum) && (optimum == 1 || !fits(arena, &problem, optimum - 1)));
    EXPECT(cheapest == cheapest_by_force(arena, &problem, deadline));
  }
  arena_destroy(arena);
}

// Operations 0 and 1 share a unit, and 2 and 3 are exits. Exit 2 needs only operation 0.
static void test_early_exit(void) {
  Arena *arena = arena_create();
  Problem problem = {.budget = BUDGET};
  PUSH(arena, &problem.limits, 1);
  for (uint32_t index = 0; index < 4; index++)
    PUSH(arena, &problem.operations,
         (Operation){.resource = index < 2 ? 0 : NO_RESOURCE, .occupancy = 1});
  PUSH(arena, &problem.edges, (Edge){.from = 0, .to = 2});
  PUSH(arena, &problem.edges, (Edge){.from = 0, .to = 3});
  PUSH(arena, &problem.edges, (Edge){.from = 1, .to = 3});
  problem_finish(arena, &problem);
  Solution first = first_schedule(arena, &problem), late = solution_create(arena, &problem, 0);
  place_by_keys(&problem, (int64_t[]){1, 0, 0, 0}, &late);
  EXPECT(late.starts[2].step == 1);
  hasten_exits(&problem, &first, &late);
  EXPECT(late.starts[2].step == 0 && late.length == 2);
  arena_destroy(arena);
}

int main(void) {
  for (uint32_t seed = 0; seed < 300; seed++)
    test_random_problem(seed, seed % 7);
  for (uint32_t seed = 0; seed < 300; seed++)
    test_random_problem(seed, 8 + seed % 20);
  test_early_exit();
}
