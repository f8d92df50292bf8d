// A greedy walk through plans. It makes each move, at the loops that take longest first, for as
// long as that lowers time^weight x area. Goals differ in the weights that they walk with, and in
// which of all the candidates seen they take.
#include "flow/search.h"

#include "flow/constraints.h"
#include "flow/moves.h"
#include "flow/random_plan.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>
#include <string.h>

typedef struct {
  Plan plan;
  double time, area;
  bool fits;
  uint32_t overrun;    // steps past the deadline
  double *loop_cycles; // by identity
  bool has_pools;      // operations that could share units
} Candidate;

typedef struct {
  Arena *arena;
  const Flow *flow;
  const Graph *graph;
  LoopForest forest;
  VECTOR(const Candidate *) seen;
  int64_t effort_left; // in nodes built
} Search;

enum {
  EFFORT = 60000,
  EFFORT_OF_ANY_CANDIDATE = 100,
  LEAST_CANDIDATES = 8,
  LARGEST_SEARCHED = 30000
};

static bool same_plan(const Plan *left, const Plan *right) {
  return left->shares_multipliers == right->shares_multipliers &&
         left->pool_size == right->pool_size &&
         !memcmp(left->loops, right->loops, left->loop_count * sizeof *left->loops);
}

// A design that fills the device does not route.
static bool fits_device(Area area, Area capacity) {
  const double used[] = {area.lut / 0.6, area.ff / 0.6, area.dsp, area.bram},
               limits[] = {capacity.lut, capacity.ff, capacity.dsp, capacity.bram};
  for (uint32_t index = 0; index < COUNT_OF(used); index++)
    if (used[index] > limits[index])
      return false;
  return true;
}

static void measure(Search *search, const Design *design, Candidate *candidate) {
  const Target *target = &search->flow->target;
  // Scheduling more tightly usually mends a slow path for less than it overruns.
  double overrun = fmax((double)design->cost.longest_path / target->budget, 1);
  candidate->time = design->latency.likely * sqrt(overrun);
  candidate->area = fmax(library_weigh(target->library, design->cost.area), 1);
  candidate->fits = fits_device(design->cost.area, target->library->device.capacity);
  candidate->overrun = design_overrun(design, search->flow->settings);
  candidate->loop_cycles = NEW_ARRAY(search->arena, double, candidate->plan.loop_count);
  for (BlockId block = 0; block < design->graph->blocks.count; block++) {
    uint32_t identity = graph_block(design->graph, block)->loop.identity;
    if (identity < candidate->plan.loop_count)
      candidate->loop_cycles[identity] += design->latency.of_loop[block];
    FOR_EACH (node, graph_block(design->graph, block)->nodes)
      candidate->has_pools |= opcode_is_multiply(node_opcode(design->graph, *node)) ||
                              opcode_is_divide(node_opcode(design->graph, *node));
  }
}

// NULL once the effort is spent.
static const Candidate *try_plan(Search *search, const Plan *plan) {
  FOR_EACH (seen, search->seen)
    if (same_plan(&(*seen)->plan, plan))
      return *seen;
  if (search->effort_left <= 0 && search->seen.count >= LEAST_CANDIDATES)
    return NULL;
  Candidate *candidate = NEW(search->arena, Candidate);
  candidate->plan = *plan;
  Design design = flow_implement(search->flow, search->graph, plan);
  measure(search, &design, candidate);
  search->effort_left -=
      EFFORT_OF_ANY_CANDIDATE + design.graph->nodes.count + design.netlist->logic->nodes.count / 4;
  design_destroy(&design);
  PUSH(search->arena, &search->seen, candidate);
  return candidate;
}

static double badness(const Candidate *candidate, double weight) {
  enum { MISFIT = 1000, LATE = 100 * MISFIT };
  if (candidate->overrun)
    return (double)LATE * candidate->overrun;
  return candidate->fits ? weight * log(candidate->time) + log(candidate->area)
                         : MISFIT * (1 + log(candidate->area));
}

// One notch that changes nothing or little for the worse is looked past.
static const Candidate *pursue(Search *search, const Candidate *best, Move *move, Site site,
                               double weight) {
  Plan plan = best->plan;
  for (uint32_t failures = 0; failures < 2;) {
    plan.loops = arena_copy(search->arena, plan.loops, plan.loop_count, sizeof *plan.loops);
    const Candidate *next = move(&plan, site) ? try_plan(search, &plan) : NULL;
    if (!next)
      break;
    double loss = badness(next, weight) - badness(best, weight);
    failures = loss < -1e-3 ? 0 : failures + (loss < 0.15 * weight ? 1 : 2);
    best = failures ? best : next;
  }
  return best;
}

// An unrolled or flattened loop's time counts under the loop that it became part of.
static double cycles_at(const Search *search, const Candidate *candidate, const Loop *loop) {
  double cycles = candidate->loop_cycles[loop_facts(search->graph, loop)->identity];
  if (cycles == 0)
    FOR_EACH (child, loop->children)
      cycles += cycles_at(search, candidate, *child);
  return cycles;
}

static const Candidate *sweep_moves(Search *search, const Candidate *best, double weight) {
  Heap order = {0};
  for (uint32_t index = 0; index < search->forest.loops.count; index++) {
    const Loop *loop = search->forest.loops.items[search->forest.loops.count - 1 - index];
    while (loop->parent && cycles_at(search, best, loop) == 0)
      loop = loop->parent;
    heap_push(search->arena, &order, -(int64_t)(1000 * cycles_at(search, best, loop) / best->time),
              index);
  }
  // Under a deadline the scheduler chooses the units.
  bool sizes_pools = best->has_pools && !search->flow->settings->scheduling.deadline;
  for (Move *const *move = design_moves; *move && sizes_pools; move++)
    best = pursue(search, best, *move, (Site){search->graph, NULL}, weight);
  while (order.count) {
    Site site = {
        search->graph,
        search->forest.loops.items[search->forest.loops.count - 1 - heap_pop(&order).index]};
    for (Move *const *move = loop_moves; *move; move++)
      best = pursue(search, best, *move, site, weight);
  }
  return best;
}

static const Candidate *least_bad(const Search *search, double weight) {
  const Candidate *best = search->seen.items[0];
  FOR_EACH (seen, search->seen)
    best = badness(*seen, weight) < badness(best, weight) - 1e-3 ? *seen : best;
  return best;
}

static const Candidate *descend(Search *search, double weight, int64_t effort) {
  const Candidate *best = least_bad(search, weight), *before = NULL;
  search->effort_left = MAX(search->effort_left, 0) + effort;
  while (best != before) {
    before = best;
    best = sweep_moves(search, best, weight);
  }
  return least_bad(search, weight);
}

// The fastest whose area x time is near the least.
static const Candidate *choose_balanced(const Search *search) {
  const Candidate *thriftiest = least_bad(search, 1), *best = thriftiest;
  FOR_EACH (seen, search->seen)
    if (badness(*seen, 1) <= badness(thriftiest, 1) + log(1.25) &&
        badness(*seen, 8) < badness(best, 8))
      best = *seen;
  return best;
}

Plan search_plan(Arena *arena, const Flow *flow, const Graph *prepared) {
  Search search = {
      .arena = arena, .flow = flow, .graph = prepared, .forest = loops_find(arena, prepared)};
  uint32_t loop_count = search.forest.loops.count + 1;
  Plan plan = {NEW_ARRAY(arena, LoopPlan, loop_count), loop_count, .shares_multipliers = true};
  const Scheduling *scheduling = &flow->settings->scheduling;
  bool pipelines = scheduling->pipelines && !flow->target.keeps_branches;
  for (uint32_t loop = 0; loop < loop_count; loop++)
    plan.loops[loop].is_sequential = scheduler_is_named(scheduling) && !pipelines;
  bool is_recurrent = graph_block(prepared, ENTRY_BLOCK)->parameters.count;
  plan.overlaps_calls = prepared->interface->is_data_flow_graph &&
                        (pipelines || (is_recurrent && !scheduler_is_named(scheduling)));
  if (scheduler_is_named(scheduling) || prepared->is_verbatim ||
      prepared->nodes.count > LARGEST_SEARCHED)
    return plan;
  if (flow->settings->plan_seed)
    return random_plan(arena, prepared, &search.forest, plan, flow->settings->plan_seed);
  try_plan(&search, &plan);
  if (flow->settings->goal == GOAL_AREA)
    return descend(&search, 0.25, EFFORT)->plan;
  descend(&search, 1, EFFORT / 2);
  if (flow->settings->goal == GOAL_SPEED)
    return descend(&search, 16, EFFORT)->plan;
  descend(&search, 2, EFFORT / 2);
  return choose_balanced(&search)->plan;
}
