// A greedy walk through plans. It makes each move, at the loops that take longest first, for as
// long as that lowers time^weight x area. Goals differ in the weights that they walk with, and in
// which of all the candidates seen they take.
#include "flow/search.h"

#include "flow/budget.h"
#include "flow/constraints.h"
#include "flow/moves.h"
#include "flow/random_plan.h"
#include "flow/widths.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const Flow *flow;
  const Graph *graph;
  Linearity *linearity;
  VECTOR(const Candidate *) seen;
  int64_t effort_left; // in nodes built
} Search;

enum {
  EFFORT = 60000,
  LEAST_CANDIDATES = 8,
  LARGEST_SEARCHED = 30000,
  TOO_DEAR_TO_REPEAT = 200000
};

// A few candidates are tried whatever they cost, unless pragmas have made them huge.
static bool is_spent(const Search *search) {
  return search->effort_left <= 0 && search->seen.count &&
         (search->seen.count >= LEAST_CANDIDATES ||
          search->seen.items[0]->effort > TOO_DEAR_TO_REPEAT);
}

// NULL once the effort is spent.
static const Candidate *try_plan(Search *search, const Plan *plan) {
  FOR_EACH (seen, search->seen)
    if (plans_equal(&(*seen)->plan, plan))
      return *seen;
  if (is_spent(search))
    return NULL;
  const Candidate *candidate =
      candidate_build(search->arena, search->flow, search->graph, plan, false);
  search->effort_left -= candidate->effort;
  PUSH(search->arena, &search->seen, candidate);
  return candidate;
}

// Whether the move could be made at any of the sites.
static bool move_at(Arena *arena, Plan *plan, Move *move, SiteVector sites) {
  bool moved = false;
  FOR_EACH_REVERSE (site, sites) // outer loops first, before a move inside makes them innermost
    moved |= make_move(arena, plan, move, *site);
  return moved;
}

// One notch that changes nothing or little for the worse is looked past.
static const Candidate *pursue(Search *search, const Candidate *best, Move *move, SiteVector sites,
                               double weight) {
  Plan plan = best->plan;
  for (uint32_t failures = 0; failures < 2 && !is_spent(search);) {
    const Candidate *next =
        move_at(search->arena, &plan, move, sites) ? try_plan(search, &plan) : NULL;
    if (!next)
      break;
    double loss = candidate_badness(next, weight) - candidate_badness(best, weight);
    failures = loss < -1e-3 ? 0 : failures + (loss < 0.15 * weight ? 1 : 2);
    best = failures ? best : next;
  }
  return best;
}

// For each header. An unrolled or flattened loop's time counts under the loop that it became part
// of.
static Traits *traits_of_loops(const Search *search, const Candidate *candidate) {
  Traits *all = NEW_ARRAY(search->arena, Traits, search->graph->blocks.count);
  FOR_EACH_REVERSE (loop, search->linearity->forest->loops) {
    Traits *traits = &all[(*loop)->header];
    *traits = candidate->loops[loop_facts(search->graph, *loop)->identity];
    bool has_gone = traits->cycles == 0;
    FOR_EACH (child, (*loop)->children) {
      traits->cycles += has_gone ? all[(*child)->header].cycles : 0;
      traits->has_recurrence |= all[(*child)->header].has_recurrence;
    }
    traits->has_pools |= has_gone && candidate->whole.has_pools; // it may come back
  }
  return all;
}

static Attitude attitude(const Candidate *candidate, double weight) {
  if (weight < 1 || candidate->crowding > 0 || candidate->overrun)
    return THRIFTY;
  return weight < goal_weight(GOAL_SPEED) ? MODERATE : LAVISH;
}

// The loops, longest first and, among equals, inner before outer.
static SiteVector rank_sites(const Search *search, const Candidate *candidate, double weight) {
  enum { PARTS = 1000, HOT_PARTS = 20 };
  LoopVector loops = search->linearity->forest->loops;
  const Traits *of_header = traits_of_loops(search, candidate);
  Heap order = {0};
  for (uint32_t index = 0; index < loops.count; index++) {
    const Loop *loop = loops.items[loops.count - 1 - index];
    while (loop->parent && of_header[loop->header].cycles == 0)
      loop = loop->parent;
    heap_push(search->arena, &order,
              -(int64_t)(PARTS * of_header[loop->header].cycles / candidate->time), index);
  }
  SiteVector sites = {0};
  while (order.count) {
    HeapEntry entry = heap_pop(&order);
    const Loop *loop = loops.items[loops.count - 1 - entry.index];
    Traits traits = of_header[loop->header];
    if (!candidate->plan.loops[loop_facts(search->graph, loop)->identity].is_fused) // and so gone
      PUSH(search->arena, &sites,
           (Site){search->linearity, loop, traits, -entry.key >= HOT_PARTS || traits.shortfall > 0,
                  attitude(candidate, weight)});
  }
  return sites;
}

static const Candidate *pursue_all(Search *search, const Candidate *best, Move *const *moves,
                                   SiteVector sites, double weight) {
  for (; *moves; moves++)
    best = pursue(search, best, *moves, sites, weight);
  return best;
}

static const Candidate *pursue_at_each(Search *search, const Candidate *best, Move *const *moves,
                                       double weight) {
  SiteVector sites = rank_sites(search, best, weight);
  FOR_EACH (site, sites)
    best = pursue_all(search, best, moves, (SiteVector){site, 1, 1}, weight);
  return best;
}

static const Candidate *pursue_for_design(Search *search, const Candidate *best, double weight) {
  Site whole = {.linearity = search->linearity, .traits = best->whole};
  if (search->flow->settings->scheduling.deadline) // then the scheduler chooses the units
    whole.traits.has_pools = whole.traits.has_sequential_pools = false;
  return pursue_all(search, best, design_moves, (SiteVector){&whole, 1, 1}, weight);
}

// What the goal cares for most comes first, since the effort may not reach to the rest.
static const Candidate *sweep_moves(Search *search, const Candidate *best, double weight) {
  if (attitude(best, weight) == THRIFTY) {
    best = pursue_for_design(search, best, weight);
    best = pursue_at_each(search, best, trimming_moves, weight);
  }
  best = pursue_all(search, best, joint_moves, rank_sites(search, best, weight), weight);
  best = pursue_at_each(search, best, speeding_moves, weight);
  best = pursue_at_each(search, best, trimming_moves, weight);
  return pursue_for_design(search, best, weight);
}

static const Candidate *least_bad(const Search *search, double weight) {
  const Candidate *best = search->seen.items[0];
  FOR_EACH (seen, search->seen)
    best = candidate_badness(*seen, weight) < candidate_badness(best, weight) - 1e-3 ? *seen : best;
  return best;
}

// The joint moves spoil one another's chances, so each is first tried alone.
static void open_walk(Search *search, const Candidate *start, double weight) {
  for (Move *const *move = joint_moves; *move; move++)
    pursue(search, start, *move, rank_sites(search, start, weight), weight);
}

static void try_openings(Search *search, double weight) {
  const Candidate *first = search->seen.items[0];
  open_walk(search, first, weight);
  for (Move *const *move = fusing_moves; *move; move++) {
    const Candidate *fused =
        pursue(search, first, *move, rank_sites(search, first, weight), weight);
    if (fused != first)
      open_walk(search, fused, weight);
  }
}

static const Candidate *descend(Search *search, double weight, int64_t effort) {
  search->effort_left = MAX(search->effort_left, 0) + effort;
  if (attitude(search->seen.items[0], weight) != THRIFTY)
    try_openings(search, weight);
  const Candidate *best = least_bad(search, weight), *before = NULL;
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
    if (candidate_badness(*seen, 1) <= candidate_badness(thriftiest, 1) + log(1.25) &&
        candidate_badness(*seen, 8) < candidate_badness(best, 8))
      best = *seen;
  return best;
}

static const Candidate *choose(const Search *search) {
  Goal goal = search->flow->settings->goal;
  return goal == GOAL_BALANCED ? choose_balanced(search) : least_bad(search, goal_weight(goal));
}

// The winner is made to meet the clock, and must then win again.
static const Candidate *choose_for_good(Search *search) {
  enum { MOST_RETRIALS = 3 };
  const Candidate *chosen = choose(search);
  for (uint32_t trial = 0; trial < MOST_RETRIALS && chosen->is_uncertain && search->seen.count > 1;
       trial++) {
    const Candidate *certain =
        candidate_build(search->arena, search->flow, search->graph, &chosen->plan, true);
    FOR_EACH (seen, search->seen)
      if ((*seen)->time == chosen->time && (*seen)->area == chosen->area)
        *seen = certain;
    chosen = choose(search);
  }
  return chosen;
}

// Walks from a plan, unmoved by what earlier walks saw, and then adds to that.
static void walk(Search *search, const Plan *plan, bool moves) {
  Search own = {search->arena, search->flow, search->graph, search->linearity, {0}, 0};
  Goal goal = search->flow->settings->goal;
  try_plan(&own, plan);
  if (moves && goal == GOAL_BALANCED) {
    descend(&own, 1, EFFORT / 2);
    descend(&own, 2, EFFORT / 2);
  } else if (moves) {
    descend(&own, goal_weight(goal), EFFORT);
  }
  FOR_EACH (seen, own.seen)
    PUSH(search->arena, &search->seen, *seen);
}

// A pool is as large as its busiest loop needs, so no one move may shrink it. A walk from this plan
// comes at the budget from below.
static Plan most_frugal(const Search *search, const Plan *start) {
  Plan plan = plan_copy(search->arena, start);
  plan.spending = SPEND_NOTHING;
  plan.pool_size = 1;
  plan.merges_pools = true;
  for (uint32_t loop = 0; loop < plan.loop_count; loop++) {
    plan.loops[loop].is_sequential = true;
    if (!plan.loops[loop].keeps_width)
      plan.loops[loop].unroll = 1;
  }
  pin_plan(search->linearity->forest, &plan);
  return plan;
}

// Spilling to LUTs mends a lack of blocks at once, and would hide the designs that share them. So
// it has a walk of its own.
static Plan walk_and_spill(Search *search, Plan plan, bool moves) {
  const Target *target = &search->flow->target;
  walk(search, &plan, moves);
  const Candidate *first = search->seen.items[0], *chosen = choose(search);
  if (moves && chosen->breach > 0) {
    Plan frugal = most_frugal(search, &plan);
    walk(search, &frugal, true);
  }
  plan.spills_products = target->library->dsp_widths[0]
                             ? fmax(first->resources.dsp, chosen->resources.dsp) > target->room.dsp
                             : first->whole.has_pools;
  plan.spills_memories = chosen->resources.bram > target->room.bram;
  if (plan.spills_products || plan.spills_memories)
    walk(search, &plan, moves);
  return choose_for_good(search)->plan;
}

// The goal's choice among the ways to meet --unroll.
static Plan pin_widths(Search search, const Plan *plan) {
  search.effort_left = EFFORT;
  SiteVector sites = rank_sites(&search, try_plan(&search, plan), 1);
  PlanVector plans = plans_of_width(search.arena, plan, sites, search.flow->settings->unroll);
  search.seen.count = 0;
  FOR_EACH (widened, plans)
    try_plan(&search, widened);
  return choose(&search)->plan;
}

static bool wishes_an_interval(const Graph *graph) {
  FOR_EACH (block, graph->blocks)
    if (directive_is_on(loop_wishes(&block->loop)->pipeline))
      return true;
  return graph->interface->call_interval;
}

static bool is_final(const Graph *graph) {
  FOR_EACH (block, graph->blocks)
    if (loop_wishes(&block->loop)->is_final)
      return true;
  return false;
}

Plan search_plan(Arena *arena, const Flow *flow, const Graph *prepared) {
  LoopForest forest = loops_find(arena, prepared);
  Linearity linearity = linearity_begin(arena, &forest);
  Search search = {.arena = arena, .flow = flow, .graph = prepared, .linearity = &linearity};
  uint32_t loop_count = forest.loops.count + 1;
  Plan plan = {NEW_ARRAY(arena, LoopPlan, loop_count), loop_count, .shares_multipliers = true};
  const Scheduling *scheduling = &flow->settings->scheduling;
  bool pipelines = scheduling->pipelines && !flow->target.keeps_branches;
  for (uint32_t loop = 0; loop < loop_count; loop++)
    plan.loops[loop].is_sequential = scheduler_is_named(scheduling) && !pipelines;
  if (!flow->target.keeps_branches)
    pin_plan(&forest, &plan);
  if ((scheduler_is_named(scheduling) || flow->settings->goal == GOAL_AREA) &&
      !wishes_an_interval(prepared))
    plan.spending = SPEND_NOTHING;
  bool is_recurrent = graph_block(prepared, ENTRY_BLOCK)->parameters.count;
  plan.overlaps_calls =
      prepared->interface->is_data_flow_graph
          ? pipelines || (is_recurrent && !scheduler_is_named(scheduling))
          : interface_lets_calls_overlap(prepared->interface) && !flow->target.keeps_branches;
  bool moves = !scheduler_is_named(scheduling) && !prepared->is_verbatim && !is_final(prepared) &&
               prepared->nodes.count <= LARGEST_SEARCHED;
  if (moves && flow->settings->plan_seed)
    return random_plan(arena, &linearity, plan, flow->settings->plan_seed);
  if (flow->settings->unroll && forest.loops.count && !prepared->is_verbatim && !is_final(prepared))
    plan = pin_widths(search, &plan);
  Area limits = budget_limits(flow->settings);
  return moves || isfinite(limits.dsp) || isfinite(limits.bram)
             ? walk_and_spill(&search, plan, moves)
             : plan;
}
