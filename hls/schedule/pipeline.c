#include "schedule/pipeline.h"

#include "schedule/modulo.h"
#include "schedule/recurrences.h"
#include "support/number.h"

typedef struct {
  Pipeline pipeline;
  RecurrenceVector recurrences;
  uint32_t by_resources, by_all; // the least intervals
} Attempt;

static Attempt bound_interval(Arena *arena, BlockProblem block, uint32_t least, uint32_t most) {
  Attempt attempt = {.pipeline.block = block};
  uint32_t by_resources =
      resource_interval(arena, &block.problem, &attempt.pipeline.limiting_resource);
  attempt.by_all = attempt.by_resources = MAX(by_resources, least);
  attempt.recurrences = recurrences_find(arena, &block.problem, attempt.by_resources, most + 1);
  FOR_EACH (recurrence, attempt.recurrences)
    if (recurrence->interval > attempt.by_all) {
      attempt.by_all = recurrence->interval;
      attempt.pipeline.recurrence = recurrence->operations;
      attempt.pipeline.limiting_resource = NO_RESOURCE;
    }
  return attempt;
}

// Marks the parameters of the recurrences that need more than `interval`, and clears the others.
static bool bypass_slow_recurrences(const Graph *graph, const Attempt *attempt, uint32_t interval,
                                    bool *is_bypassed) {
  bool has_any = false;
  FOR_EACH (recurrence, attempt->recurrences)
    FOR_EACH (operation, recurrence->operations) {
      NodeId node = attempt->pipeline.block.nodes.items[*operation];
      if (node && node_opcode(graph, node) == OP_PARAMETER) {
        is_bypassed[node] = recurrence->interval > interval;
        has_any |= is_bypassed[node];
      }
    }
  return has_any;
}

// Pools without a limit get the fewest units that keep the interval.
static void share_units(Arena *arena, Pipeline *pipeline) {
  Problem *problem = &pipeline->block.problem;
  uint32_t interval = pipeline->solution.interval;
  uint32_t *counts = NEW_ARRAY(arena, uint32_t, problem->limits.count);
  IndexVector given = problem->limits;
  problem->limits.items = arena_copy(arena, given.items, given.count, sizeof *given.items);
  bool has_any = false;
  FOR_EACH (operation, problem->operations)
    if (operation->resource != NO_RESOURCE && !given.items[operation->resource]) {
      problem->limits.items[operation->resource] =
          (uint32_t)divide_up(++counts[operation->resource], interval / operation->occupancy);
      has_any = true;
    }
  Solution shared =
      has_any && interval > 1 ? schedule_modulo(arena, problem, interval, interval) : (Solution){0};
  if (shared.interval)
    pipeline->solution = shared;
  else
    problem->limits = given;
}

Pipeline pipeline_block(Arena *arena, ProblemMaker *maker, BlockId block, uint32_t least,
                        uint32_t most, bool *is_bypassed) {
  const Graph *graph = maker->graph;
  Attempt plain =
      bound_interval(arena, pipelined_problem(arena, maker, block, is_bypassed), least, most);
  Pipeline best = plain.pipeline;
  best.solution = schedule_modulo(arena, &best.block.problem, plain.by_all, most);
  if (bypass_slow_recurrences(graph, &plain, plain.by_resources, is_bypassed)) {
    Attempt bypassed =
        bound_interval(arena, pipelined_problem(arena, maker, block, is_bypassed), least, most);
    uint32_t to_beat = best.solution.interval ? best.solution.interval : most + 1;
    bypassed.pipeline.solution =
        schedule_modulo(arena, &bypassed.pipeline.block.problem, bypassed.by_all, to_beat - 1);
    if (bypassed.pipeline.solution.interval)
      best = bypassed.pipeline;
    else
      bypass_slow_recurrences(graph, &plain, UINT32_MAX, is_bypassed);
  }
  if (best.solution.interval)
    share_units(arena, &best);
  return best;
}
