#include "flow/moves.h"

#include "analysis/lanes.h"
#include "analysis/loop_accesses.h"
#include "analysis/usual_way.h"
#include "support/number.h"

#include <stdlib.h>

enum {
  DEEPEST_FORWARDING = 4,
  LONGEST_INTERVAL = 8,
  LARGEST_POOL = 8,
  LARGEST_ROUTINE_POOL = 4,
};

static const Graph *graph_of(Site site) { return site.linearity->forest->graph; }

static const LoopFacts *facts_at(Site site) { return loop_facts(graph_of(site), site.loop); }

static LoopPlan *plan_at(Plan *plan, Site site) { return &plan->loops[facts_at(site)->identity]; }

static Site at_child(Site site, const Loop *child) {
  site.loop = child;
  return site;
}

// The copies of innermost bodies that unrolling a whole nest makes; too many if a count is unknown.
static uint64_t copies_in_nest(Site site) {
  uint64_t trips = facts_at(site)->trip_bound, inner = 0;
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
  return factor == UNROLL_FULLY || (!factor && loop_is_short(graph_of(site), site.loop->header));
}

bool site_is_innermost(Plan *plan, Site site) {
  FOR_EACH (child, site.loop->children)
    if (!is_unrolled_fully(plan, at_child(site, *child)))
      return false;
  return !is_unrolled_fully(plan, site);
}

static bool is_outer(Plan *plan, Site site) {
  return !site_is_innermost(plan, site) && !is_unrolled_fully(plan, site);
}

static bool unroll_innermost(Plan *plan, Site site) {
  return site_is_innermost(plan, site) && unroll_nest(plan, site);
}

// The length of the rows that the loop walks along, in iterations; zero if there is none.
static uint64_t row_length(Site site) {
  const NodeVector *accesses =
      loop_accesses(site.linearity->arena, site.linearity->forest, site.loop);
  uint64_t length = 0;
  for (MemoryId memory = 0; memory < graph_of(site)->memories.count; memory++)
    FOR_EACH (access, accesses[memory]) {
      const Linear *form = access_form(site.linearity, *access);
      int64_t stride = linear_stride(form, site.loop);
      FOR_EACH (term, *form)
        if (stride && term->coefficient % stride == 0 && llabs(term->coefficient / stride) > 1)
          length = greatest_common_divisor(length, (uint64_t)llabs(term->coefficient / stride));
    }
  return length;
}

// The divisor of a number that is nearest to twice a factor; zero if none is near.
static uint32_t next_divisor(uint32_t factor, uint64_t number) {
  for (uint32_t distance = 0; number && distance <= factor; distance++) {
    if (2 * distance <= factor && number % (2 * factor - distance) == 0)
      return 2 * factor - distance;
    if (2 * distance <= factor + 1 && number % (2 * factor + distance) == 0)
      return 2 * factor + distance;
  }
  return 0;
}

// A factor that divides the rows lets each copy keep to one bank, and one that divides the trip
// count needs no guards.
static uint32_t next_factor(Site site, uint32_t factor) {
  factor = MAX(factor, 1U);
  uint64_t rows = row_length(site);
  uint32_t next = next_divisor(factor, rows ? rows : facts_at(site)->trip_count);
  for (uint32_t less = 2 * factor; !next && factor > 2 && less > factor; less--)
    next = rows && rows % less == 0 ? less : 0;
  return next ? next : 2 * factor;
}

// Whether flattening pays must be judged again for a wider body.
static void forget_flattening(Plan *plan, Site site) {
  FOR_EACH (child, site.loop->children)
    plan_at(plan, at_child(site, *child))->flattens_otherwise = false;
  for (; site.loop; site.loop = site.loop->parent)
    plan_at(plan, site)->flattens_otherwise = false;
}

static bool unroll_more(Plan *plan, Site site) {
  uint32_t *factor = &plan_at(plan, site)->unroll;
  if (!site.is_hot || *factor >= MOST_COPIES || !site_is_innermost(plan, site))
    return false;
  *factor = next_factor(site, *factor);
  forget_flattening(plan, site);
  return !facts_at(site)->trip_bound || *factor < facts_at(site)->trip_bound;
}

static bool jam_more(Plan *plan, Site site) {
  uint32_t *lanes = &plan_at(plan, site)->lanes;
  if (!site.is_hot || !is_outer(plan, site))
    return false;
  *lanes = next_factor(site, *lanes);
  forget_flattening(plan, site);
  return *lanes <= MOST_LANES && find_lane_values(site.linearity, site.loop, *lanes);
}

static bool jam_lowest(Plan *plan, Site site) {
  FOR_EACH (child, site.loop->children)
    if (is_outer(plan, at_child(site, *child)))
      return false;
  return jam_more(plan, site);
}

static bool interchange(Plan *plan, Site site) {
  bool *is_interchanged = &plan_at(plan, site)->is_interchanged;
  *is_interchanged ^= true;
  return *is_interchanged && site.is_hot && site.traits.has_recurrence && is_outer(plan, site) &&
         nest_may_interchange(site.linearity, site.loop);
}

// Fusing two nests leaves their inner loops side by side, to be fused in turn.
static bool fuse(Plan *plan, Site site) {
  if (!site.is_hot || plan_at(plan, site)->is_fused || is_unrolled_fully(plan, site) ||
      !loop_may_fuse(site.linearity, site.loop))
    return false;
  for (;; site.loop = site.loop->children.items[0]) {
    plan_at(plan, site)->is_fused = true;
    if (!site.loop->children.count)
      return true;
  }
}

// A nest that goes by columns can share the reads of one that goes by rows.
static bool interchange_and_fuse(Plan *plan, Site site) {
  plan_at(plan, site)->is_interchanged = true;
  return nest_may_interchange(site.linearity, site.loop) && fuse(plan, site);
}

static bool forward_more(Plan *plan, Site site) {
  return site.is_hot && site.traits.recurs_in_memory && site_is_innermost(plan, site) &&
         ++plan_at(plan, site)->forwarding <= DEEPEST_FORWARDING;
}

static bool toggle_flattening(Plan *plan, Site site) {
  plan_at(plan, site)->flattens_otherwise ^= true;
  return site.loop->children.count && is_outer(plan, site) &&
         (site.loop->children.count == 1 ||
          plan_at(plan, at_child(site, LAST(site.loop->children)))->is_fused);
}

static bool roll_up(Plan *plan, Site site) {
  LoopPlan *loop = plan_at(plan, site);
  bool is_unrolled =
      loop->unroll > 1 || (!loop->unroll && loop_is_short(graph_of(site), site.loop->header));
  loop->unroll = 1;
  return is_unrolled && site.attitude != LAVISH;
}

static bool toggle_pipelining(Plan *plan, Site site) {
  plan_at(plan, site)->is_sequential ^= true;
  return site_is_innermost(plan, site) && site.attitude != LAVISH &&
         (site.attitude == THRIFTY || !site.is_hot || site.traits.has_recurrence ||
          facts_at(site)->likely_trips < LONGEST_INTERVAL);
}

static bool toggle_rare_arms(Plan *plan, Site site) {
  plan_at(plan, site)->keeps_rare_arms ^= true;
  return loop_has_rare_arms(site.linearity->forest, site.loop);
}

static bool toggle_own_multipliers(Plan *plan, Site site) {
  plan_at(plan, site)->keeps_multipliers ^= true;
  return site.attitude != LAVISH && site.traits.has_pools && plan->shares_multipliers &&
         site_is_innermost(plan, site);
}

static bool double_interval(LoopPlan *loop) {
  loop->least_interval = MAX(2 * loop->least_interval, 2U);
  return loop->least_interval <= LONGEST_INTERVAL;
}

static bool slow_down(Plan *plan, Site site) {
  return double_interval(plan_at(plan, site)) && site.attitude != LAVISH && site.traits.has_pools &&
         plan->shares_multipliers && site_is_innermost(plan, site);
}

static bool spend_less(Plan *plan, Site site) {
  return site.traits.has_added_memories && plan->spending++ < SPEND_NOTHING;
}

static bool toggle_sharing(Plan *plan, Site site) {
  plan->shares_multipliers ^= true;
  return site.traits.has_pools;
}

static bool shrink_pools(Plan *plan, Site site) {
  uint32_t largest = graph_of(site)->routines.count ? LARGEST_ROUTINE_POOL : LARGEST_POOL;
  plan->pool_size = plan->pool_size ? plan->pool_size / 2 : largest;
  plan->shares_multipliers = true;
  return site.traits.has_sequential_pools && plan->pool_size;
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
  FOR_EACH (block, graph_of(site)->blocks)
    if (block->loop.identity && applies_routines(graph_of(site), block))
      moved |= double_interval(&plan->loops[block->loop.identity]);
  return moved && site.traits.has_pools && plan->shares_multipliers;
}

void pin_plan(const LoopForest *forest, Plan *plan) {
  FOR_EACH (loop, forest->loops) {
    const LoopFacts *facts = loop_facts(forest->graph, *loop);
    const LoopWishes *wishes = loop_wishes(facts);
    LoopPlan *pinned = &plan->loops[facts->identity];
    pinned->keeps_width |= wishes->is_fixed;
    pinned->is_fused &= !wishes->is_fixed;
    if (wishes->is_final) {
      *pinned = (LoopPlan){
          .unroll = 1, .is_sequential = pinned->is_sequential, .keeps_multipliers = true};
      plan->spending = SPEND_NOTHING;
    }
    if (wished_unrolling(facts)) {
      pinned->unroll = wished_unrolling(facts);
      pinned->lanes = 0;
    }
    if (wishes->pipeline && !wishes->unrolled_by) {
      pinned->is_sequential = !directive_is_on(wishes->pipeline);
      pinned->least_interval = directive_interval(wishes->pipeline);
    }
  }
}

static bool keeps_widths(const Plan *plan, const Plan *moved) {
  for (uint32_t loop = 0; loop < plan->loop_count; loop++) {
    LoopPlan before = plan->loops[loop], after = moved->loops[loop];
    if (before.keeps_width && (before.unroll != after.unroll || before.lanes != after.lanes))
      return false;
  }
  return true;
}

bool make_move(Arena *arena, Plan *plan, Move *move, Site site) {
  Arena *scratch = arena_create();
  Plan moved = plan_copy(scratch, plan); // since a move that fails may have changed it
  bool is_made = move(&moved, site) && keeps_widths(plan, &moved);
  if (is_made) {
    pin_plan(site.linearity->forest, &moved);
    *plan = plan_copy(arena, &moved);
  }
  arena_destroy(scratch);
  return is_made;
}

Move *const speeding_moves[] = {forward_more, fuse,     interchange_and_fuse, unroll_nest,
                                unroll_more,  jam_more, interchange,          NULL};
Move *const trimming_moves[] = {
    toggle_rare_arms,       toggle_flattening, roll_up, toggle_pipelining,
    toggle_own_multipliers, slow_down,         NULL};
Move *const design_moves[] = {toggle_sharing, shrink_pools, slow_routines, spend_less, NULL};
Move *const joint_moves[] = {unroll_innermost, unroll_more, jam_lowest, NULL};
Move *const fusing_moves[] = {fuse, interchange_and_fuse, NULL};
