// A greedy walk through plans. It makes each move, at the loops that take longest first, for as
// long as that lowers time^weight x area. Goals differ in the weights that they walk with, and in
// which of all the candidates seen they take.
#include "flow/search.h"

#include "flow/budget.h"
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
  Area resources;
  double breach, crowding;            // its excess over the limits, and over the room
  uint32_t overrun;                   // steps past the deadline
  double *loop_cycles;                // by identity
  bool *loop_pools;                   // the same: whether it has operations that could share units
  bool has_pools, has_added_memories; // anywhere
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

#define AREA_WEIGHT 0.25
#define SPEED_WEIGHT 16

static void measure(Search *search, const Design *design, Candidate *candidate) {
  const Target *target = &search->flow->target;
  // Scheduling more tightly usually mends a slow path for less than it overruns.
  double overrun = fmax((double)design->cost.longest_path / target->budget, 1);
  candidate->time = design->latency.likely * sqrt(overrun);
  candidate->area = fmax(library_weigh(target->library, design->cost.area), 1);
  candidate->resources = design->cost.area;
  candidate->breach = budget_excess(design->cost.area, budget_limits(search->flow->settings));
  candidate->crowding = budget_excess(design->cost.area, target->room);
  candidate->overrun = design_overrun(design, search->flow->settings);
  candidate->loop_cycles = NEW_ARRAY(search->arena, double, candidate->plan.loop_count);
  candidate->loop_pools = NEW_ARRAY(search->arena, bool, candidate->plan.loop_count);
  for (BlockId block = 0; block < design->graph->blocks.count; block++) {
    uint32_t identity = graph_block(design->graph, block)->loop.identity;
    bool has_pools = false;
    FOR_EACH (id, graph_block(design->graph, block)->nodes) {
      const Node *node = graph_node(design->graph, *id);
      has_pools |= opcode_is_multiply(node->opcode) || opcode_is_divide(node->opcode);
      candidate->has_added_memories |=
          node_is_access(design->graph, *id) && node->attribute >= search->graph->memories.count;
    }
    candidate->has_pools |= has_pools;
    if (identity < candidate->plan.loop_count) {
      candidate->loop_cycles[identity] += design->latency.of_loop[block];
      candidate->loop_pools[identity] |= has_pools;
    }
  }
}

// NULL once the effort is spent.
static const Candidate *try_plan(Search *search, const Plan *plan) {
  FOR_EACH (seen, search->seen)
    if (plans_equal(&(*seen)->plan, plan))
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
  enum { CROWDED = 1000, OVER_BUDGET = 100 * CROWDED, LATE = 100 * OVER_BUDGET };
  if (candidate->overrun)
    return (double)LATE * candidate->overrun;
  double penalty = candidate->breach > 0     ? OVER_BUDGET * (1 + candidate->breach)
                   : candidate->crowding > 0 ? CROWDED * (1 + candidate->crowding)
                                             : 0;
  return penalty + weight * log(candidate->time) + log(candidate->area);
}

typedef VECTOR(Site) SiteVector;

// Whether the move could be made at all of the sites, or at several of them.
static bool move_at(Arena *arena, Plan *plan, Move *move, SiteVector sites) {
  uint32_t moved = 0;
  FOR_EACH_REVERSE (site, sites) { // outer loops first, before a move inside makes them innermost
    Plan next = *plan;
    next.loops = arena_copy(arena, next.loops, next.loop_count, sizeof *next.loops);
    if (move(&next, *site)) {
      *plan = next;
      moved++;
    }
  }
  return moved >= MIN(sites.count, 2U) && moved;
}

// One notch that changes nothing or little for the worse is looked past.
static const Candidate *pursue(Search *search, const Candidate *best, Move *move, SiteVector sites,
                               double weight) {
  Plan plan = best->plan;
  for (uint32_t failures = 0; failures < 2;) {
    const Candidate *next =
        move_at(search->arena, &plan, move, sites) ? try_plan(search, &plan) : NULL;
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

// The loops, longest first and, among equals, inner before outer.
static SiteVector rank_sites(const Search *search, const Candidate *candidate) {
  enum { PARTS = 1000, HOT_PARTS = 20 };
  LoopVector loops = search->forest.loops;
  Heap order = {0};
  for (uint32_t index = 0; index < loops.count; index++) {
    const Loop *loop = loops.items[loops.count - 1 - index];
    while (loop->parent && cycles_at(search, candidate, loop) == 0)
      loop = loop->parent;
    heap_push(search->arena, &order,
              -(int64_t)(PARTS * cycles_at(search, candidate, loop) / candidate->time), index);
  }
  SiteVector sites = {0};
  while (order.count) {
    HeapEntry entry = heap_pop(&order);
    const Loop *loop = loops.items[loops.count - 1 - entry.index];
    uint32_t identity = loop_facts(search->graph, loop)->identity;
    // A loop that has gone shows no operations, and may come back.
    bool has_pools = candidate->loop_cycles[identity] > 0 ? candidate->loop_pools[identity]
                                                          : candidate->has_pools;
    PUSH(search->arena, &sites,
         (Site){search->graph, loop, -entry.key >= HOT_PARTS, has_pools, false, &search->forest});
  }
  return sites;
}

static const Candidate *pursue_all(Search *search, const Candidate *best, Move *const *moves,
                                   SiteVector sites, double weight) {
  for (; *moves; moves++)
    best = pursue(search, best, *moves, sites, weight);
  return best;
}

static const Candidate *sweep_moves(Search *search, const Candidate *best, double weight) {
  SiteVector sites = rank_sites(search, best);
  // Under a deadline the scheduler chooses the units.
  Site whole = {.graph = search->graph,
                .has_pools = best->has_pools && !search->flow->settings->scheduling.deadline,
                .has_added_memories = best->has_added_memories};
  best = pursue_all(search, best, design_moves, (SiteVector){&whole, 1, 1}, weight);
  best = pursue_all(search, best, joint_moves, sites, weight);
  FOR_EACH (site, sites)
    best = pursue_all(search, best, loop_moves, (SiteVector){site, 1, 1}, weight);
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

static const Candidate *choose(const Search *search) {
  Goal goal = search->flow->settings->goal;
  return goal == GOAL_BALANCED ? choose_balanced(search)
                               : least_bad(search, goal == GOAL_AREA ? AREA_WEIGHT : SPEED_WEIGHT);
}

// Walks from a plan, unmoved by what earlier walks saw, and then adds to that.
static void walk(Search *search, const Plan *plan, bool moves) {
  Search own = {search->arena, search->flow, search->graph, search->forest, {0}, 0};
  Goal goal = search->flow->settings->goal;
  try_plan(&own, plan);
  if (moves && goal == GOAL_AREA) {
    descend(&own, AREA_WEIGHT, EFFORT);
  } else if (moves) {
    descend(&own, 1, EFFORT / 2);
    descend(&own, goal == GOAL_SPEED ? SPEED_WEIGHT : 2, goal == GOAL_SPEED ? EFFORT : EFFORT / 2);
  }
  FOR_EACH (seen, own.seen)
    PUSH(search->arena, &search->seen, *seen);
}

// Spilling to LUTs mends a lack of blocks at once, and would hide the designs that share them. So
// it has a walk of its own.
static Plan walk_and_spill(Search *search, Plan plan, bool moves) {
  const Target *target = &search->flow->target;
  walk(search, &plan, moves);
  const Candidate *first = search->seen.items[0], *chosen = choose(search);
  plan.spills_products = target->library->dsp_widths[0]
                             ? fmax(first->resources.dsp, chosen->resources.dsp) > target->room.dsp
                             : first->has_pools;
  plan.spills_memories = chosen->resources.bram > target->room.bram;
  if (plan.spills_products || plan.spills_memories)
    walk(search, &plan, moves);
  return choose(search)->plan;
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
  if (scheduler_is_named(scheduling) || flow->settings->goal == GOAL_AREA)
    plan.spending = SPEND_NOTHING;
  bool is_recurrent = graph_block(prepared, ENTRY_BLOCK)->parameters.count;
  plan.overlaps_calls = prepared->interface->is_data_flow_graph &&
                        (pipelines || (is_recurrent && !scheduler_is_named(scheduling)));
  bool moves = !scheduler_is_named(scheduling) && !prepared->is_verbatim &&
               prepared->nodes.count <= LARGEST_SEARCHED;
  if (moves && flow->settings->plan_seed)
    return random_plan(arena, prepared, &search.forest, plan, flow->settings->plan_seed);
  Area limits = budget_limits(flow->settings);
  return moves || isfinite(limits.dsp) || isfinite(limits.bram)
             ? walk_and_spill(&search, plan, moves)
             : plan;
}
