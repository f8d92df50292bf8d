#include "flow/widths.h"

#include "analysis/lanes.h"
#include "support/number.h"

typedef struct {
  Plan plan;
  Linearity *linearity;
  const bool *is_hot; // by identity
  uint32_t copies;
  const uint32_t *most; // of them that the innermost loop may take, and the one around it
} Widening;

typedef struct {
  uint32_t copies; // that are left for the loops further out; zero for a nest that is not hot
  uint32_t height; // of the loop around, counting from zero at an innermost one
} Rest;

// Returns the copies that the loop has taken.
static uint32_t widen_loop(Widening *widening, const Loop *loop, uint32_t wanted) {
  const LoopFacts *facts = loop_facts(widening->linearity->forest->graph, loop);
  LoopPlan *plan = &widening->plan.loops[facts->identity];
  plan->keeps_width = true;
  plan->unroll = 1;
  wanted = facts->trip_bound ? (uint32_t)MIN(wanted, facts->trip_bound) : wanted;
  if (site_is_innermost(&widening->plan, (Site){.linearity = widening->linearity, .loop = loop})) {
    plan->unroll = wanted == facts->trip_bound ? UNROLL_FULLY : wanted;
    return wanted;
  }
  if (wanted == 1 || wanted > MOST_LANES || !find_lane_values(widening->linearity, loop, wanted))
    return 1;
  plan->lanes = wanted;
  return wanted;
}

static Rest widen_nest(Widening *widening, const Loop *loop) {
  bool is_hot = widening->is_hot[loop_facts(widening->linearity->forest->graph, loop)->identity];
  Rest rest = {is_hot && !loop->children.count ? widening->copies : 0, 0};
  FOR_EACH (child, loop->children) {
    Rest inner = widen_nest(widening, *child);
    if (inner.copies && (!rest.copies || inner.copies < rest.copies))
      rest = inner;
  }
  if (!rest.copies)
    return rest;
  uint32_t wanted = rest.height < 2 ? MIN(rest.copies, widening->most[rest.height]) : rest.copies;
  return (Rest){rest.copies / widen_loop(widening, loop, wanted), rest.height + 1};
}

// Returns the copies that found no loop to take them.
static uint32_t widen_all(Widening *widening) {
  const LoopForest *forest = widening->linearity->forest;
  uint32_t left = 0;
  FOR_EACH (loop, forest->loops)
    left += (*loop)->parent ? 0 : widen_nest(widening, *loop).copies;
  pin_plan(forest, &widening->plan);
  return left;
}

PlanVector plans_of_width(Arena *arena, const Plan *plan, SiteVector sites, uint32_t copies) {
  Linearity *linearity = sites.items->linearity;
  bool *is_hot = NEW_ARRAY(arena, bool, plan->loop_count);
  FOR_EACH (site, sites)
    is_hot[loop_facts(linearity->forest->graph, site->loop)->identity] = site->is_hot;
  uint32_t side = 1U << bit_length(copies) / 2; // of a square tile, which shares the most reads
  const uint32_t shares[][2] = {{copies, copies}, {1, copies}, {2, copies},
                                {1, side},        {1, 1},      {copies, 1}};
  PlanVector plans = {0};
  uint32_t left_by_first = 0;
  for (uint32_t share = 0; share < COUNT_OF(shares); share++) {
    Widening widening = {plan_copy(arena, plan), linearity, is_hot, copies, shares[share]};
    uint32_t left = widen_all(&widening);
    left_by_first = share ? left_by_first : left;
    if (left <= left_by_first)
      PUSH(arena, &plans, widening.plan);
  }
  return plans;
}
