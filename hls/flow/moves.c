#include "flow/moves.h"

#include "support/number.h"

enum { MOST_COPIES = 256, LONGEST_INTERVAL = 8, LARGEST_POOL = 8, LARGEST_ROUTINE_POOL = 4 };

static LoopPlan *plan_at(Plan *plan, Site site) {
  return &plan->loops[loop_facts(site.graph, site.loop)->identity];
}

static Site at_child(Site site, const Loop *child) {
  site.loop = child;
  return site;
}

// The copies of innermost bodies that unrolling a whole nest makes; too many if a count is unknown.
static uint64_t copies_in_nest(Site site) {
  uint64_t trips = loop_facts(site.graph, site.loop)->trip_bound, inner = 0;
  FOR_EACH (child, site.loop->children)
    inner += copies_in_nest(at_child(site, *child));
  return trips && trips <= MOST_COPIES ? MIN(trips * MAX(inner, 1U), MOST_COPIES + 1U)
                                       : MOST_COPIES + 1;
}

static bool unroll_nest(Plan *plan, Site site) {
  if (!site.is_hot || copies_in_nest(site) > MOST_COPIES ||
      plan_at(plan, site)->unroll == UNROLL_FULLY)
    return false;
  FOR_EACH (child, site.loop->children)
    unroll_nest(plan, at_child(site, *child));
  plan_at(plan, site)->unroll = UNROLL_FULLY;
  return true;
}

static bool is_unrolled_fully(Plan *plan, Site site) {
  uint32_t factor = plan_at(plan, site)->unroll;
  return factor == UNROLL_FULLY || (!factor && loop_is_short(site.graph, site.loop->header));
}

// Whether the plan leaves it a loop, with none inside.
static bool is_innermost(Plan *plan, Site site) {
  FOR_EACH (child, site.loop->children)
    if (!is_unrolled_fully(plan, at_child(site, *child)))
      return false;
  return !is_unrolled_fully(plan, site);
}

static bool unroll_innermost(Plan *plan, Site site) {
  return is_innermost(plan, site) && unroll_nest(plan, site);
}

// About twice the factor; one that divides the trip count needs no guards.
static uint32_t next_factor(uint32_t factor, uint64_t trips) {
  factor = MAX(factor, 1U);
  for (uint32_t divisor = factor + (factor + 1) / 2; trips && divisor <= 2 * factor + factor / 2;
       divisor++)
    if (trips % divisor == 0)
      return divisor;
  return 2 * factor;
}

static bool unroll_more(Plan *plan, Site site) {
  const LoopFacts *facts = loop_facts(site.graph, site.loop);
  uint32_t *factor = &plan_at(plan, site)->unroll;
  if (!site.is_hot || *factor >= MOST_COPIES || !is_innermost(plan, site))
    return false;
  *factor = next_factor(*factor, facts->trip_count);
  return !facts->trip_bound || *factor < facts->trip_bound;
}

static bool roll_up(Plan *plan, Site site) {
  LoopPlan *loop = plan_at(plan, site);
  bool is_unrolled =
      loop->unroll > 1 || (!loop->unroll && loop_is_short(site.graph, site.loop->header));
  loop->unroll = 1;
  return is_unrolled;
}

static bool toggle_flattening(Plan *plan, Site site) {
  plan_at(plan, site)->flattens_otherwise ^= true;
  return site.loop->children.count == 1 && !is_innermost(plan, site) &&
         !is_unrolled_fully(plan, site);
}

static bool toggle_pipelining(Plan *plan, Site site) {
  plan_at(plan, site)->is_sequential ^= true;
  return is_innermost(plan, site);
}

static bool toggle_own_multipliers(Plan *plan, Site site) {
  plan_at(plan, site)->keeps_multipliers ^= true;
  return site.has_pools && plan->shares_multipliers && is_innermost(plan, site);
}

static bool double_interval(LoopPlan *loop) {
  loop->least_interval = MAX(2 * loop->least_interval, 2U);
  return loop->least_interval <= LONGEST_INTERVAL;
}

static bool slow_down(Plan *plan, Site site) {
  return double_interval(plan_at(plan, site)) && site.has_pools && plan->shares_multipliers &&
         is_innermost(plan, site);
}

static bool toggle_sharing(Plan *plan, Site site) {
  (void)site;
  plan->shares_multipliers ^= true;
  return true;
}

static bool shrink_pools(Plan *plan, Site site) {
  uint32_t largest = site.graph->routines.count ? LARGEST_ROUTINE_POOL : LARGEST_POOL;
  plan->pool_size = plan->pool_size ? plan->pool_size / 2 : largest;
  plan->shares_multipliers = true;
  return plan->pool_size;
}

static bool applies_routines(const Graph *graph, const Block *block) {
  FOR_EACH (node, block->nodes)
    if (node_opcode(graph, *node) == OP_APPLY)
      return true;
  return false;
}

// A pool is as large as its busiest loop needs, so it shrinks only if they all slow down.
static bool slow_routines(Plan *plan, Site site) {
  bool moved = false;
  FOR_EACH (block, site.graph->blocks)
    if (block->loop.identity && applies_routines(site.graph, block))
      moved |= double_interval(&plan->loops[block->loop.identity]);
  return moved && plan->shares_multipliers;
}

Move *const design_moves[] = {toggle_sharing, shrink_pools, slow_routines, NULL};
Move *const joint_moves[] = {unroll_innermost, unroll_more, NULL};
Move *const loop_moves[] = {
    unroll_nest, unroll_more, toggle_flattening, roll_up, toggle_pipelining, toggle_own_multipliers,
    slow_down,   NULL};
