// Every scheduler of the table against the checker, on seeded problems with chaining, with
// multi-cycle and pipelined units, with a memory's ports, and with edges from other iterations.
#include "schedule/bounds.h"
#include "schedule/checker.h"
#include "schedule/forces.h"
#include "support/diagnostic.h"
#include "support/number.h"

#include <math.h>

enum { ADDERS, MULTIPLIERS, DIVIDERS, PORTS, RESOURCE_COUNT };
enum { BUDGET = 1000 };

static const double unit_costs[RESOURCE_COUNT] = {1, 8, 3, 0};

// Resource, latency, occupancy, input delay, output delay, whether opaque, width, whether eager.
static const Operation kinds[] = {
    {ADDERS, 0, 1, 300, 0, false, 8, false},       {ADDERS, 0, 1, BUDGET, 400, true, 8, false},
    {MULTIPLIERS, 2, 1, 200, 600, true, 8, false}, {DIVIDERS, 3, 4, 100, 100, true, 8, false},
    {PORTS, 1, 1, 50, 350, true, 8, false},        {NO_RESOURCE, 0, 1, 250, 0, false, 8, false},
    {NO_RESOURCE, 0, 1, 1200, 0, false, 8, false}, {NO_RESOURCE, 0, 1, 0, 0, false, 0, false},
};

static Problem seeded_problem(Arena *arena, uint64_t seed, uint32_t count, bool limits_units) {
  Problem problem = {.budget = BUDGET};
  for (uint32_t resource = 0; resource < RESOURCE_COUNT; resource++)
    PUSH(arena, &problem.limits,
         limits_units || resource == PORTS ? 1 + (uint32_t)(random_next(&seed) % 2) : 0);
  for (uint32_t index = 0; index < count; index++)
    PUSH(arena, &problem.operations, kinds[random_next(&seed) % COUNT_OF(kinds)]);
  for (uint32_t made = 0; made < count + count / 2; made++) {
    uint32_t from = (uint32_t)(random_next(&seed) % count),
             to = (uint32_t)(random_next(&seed) % count);
    PUSH(arena, &problem.edges,
         (Edge){from, to, problem.operations.items[from].latency, from >= to, made % 5 != 0,
                made % 3 ? 0 : 80});
  }
  problem_finish(arena, &problem);
  return problem;
}

static Solution solve_checked(Arena *arena, const Problem *problem, SchedulerKind kind,
                              uint32_t deadline) {
  Solution solution =
      scheduler_table[kind]
          .solve(arena, problem, &(Aim){.deadline = deadline, .unit_costs = unit_costs})
          .solution;
  const char *fault = solution_find_fault(problem, &solution);
  if (fault)
    fail_internal("%s, with %u operations: %s", scheduler_table[kind].name,
                  problem->operations.count, fault);
  return solution;
}

// What a scheduler reaches when it misses a deadline is what users are told to ask for.
static void test_scheduler(Arena *arena, const Problem *problem, SchedulerKind kind) {
  ASSERT(solve_checked(arena, problem, kind, 0).length >= schedule_asap(arena, problem).length);
  uint32_t nearest = solve_checked(arena, problem, kind, 1).length;
  ASSERT(solve_checked(arena, problem, kind, nearest).length <= nearest);
  Solution relaxed = solve_checked(arena, problem, kind, 10 * problem->operations.count);
  ASSERT(relaxed.length <= 10 * problem->operations.count);
  const uint32_t *units = solution_count_units(arena, problem, &relaxed);
  ASSERT(scheduler_table[kind].ignores_units || units[MULTIPLIERS] <= 1);
}

// However frames are narrowed, a distribution graph sums to the work of its operations.
static void test_distributions(Arena *arena, const Problem *problem) {
  Forces forces = forces_begin(arena, problem, unit_costs, 0);
  forces_extend_horizon(&forces);
  double work[RESOURCE_COUNT] = {0};
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    const Operation *operation = &problem->operations.items[index];
    Frame frame = frame_of(&forces, index);
    ASSERT(frame.first <= frame.last);
    if (index % 2)
      forces_narrow(&forces, index, (Frame){(frame.first + frame.last) / 2, frame.last});
    if (operation->resource != NO_RESOURCE)
      work[operation->resource] += operation->occupancy;
  }
  Outcome outcome = {0};
  forces_report(arena, &forces, &outcome);
  FOR_EACH (graph, outcome.distributions)
    for (uint32_t step = 0; step < graph->length; step++)
      work[graph->resource] -= graph->units[step];
  for (uint32_t resource = 0; resource < RESOURCE_COUNT; resource++)
    ASSERT(fabs(work[resource]) < 1e-6);
}

int main(void) {
  for (uint32_t seed = 0; seed < 200; seed++) {
    Arena *arena = arena_create();
    Problem problem = seeded_problem(arena, seed, 1 + seed % 37, seed % 2);
    test_distributions(arena, &problem);
    for (SchedulerKind kind = 0; kind < SCHEDULER_COUNT; kind++)
      if (scheduler_table[kind].solve)
        test_scheduler(arena, &problem, kind);
    arena_destroy(arena);
  }
  // Large enough for descendants to be sampled, and for the forces to run out of effort.
  Arena *arena = arena_create();
  Problem large = seeded_problem(arena, 1, 9000, true);
  solve_checked(arena, &large, SCHEDULER_LIST, 0);
  solve_checked(arena, &large, SCHEDULER_FORCE_DIRECTED, 0);
  arena_destroy(arena);
}
