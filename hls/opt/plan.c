#include "opt/plan.h"

Plan plan_copy(Arena *arena, const Plan *plan) {
  Plan copy = *plan;
  copy.loops = arena_copy(arena, plan->loops, plan->loop_count, sizeof *plan->loops);
  return copy;
}

Plan plan_for_passes(Arena *arena, const Plan *plan, bool has_routines) {
  Plan reduced = {plan_copy(arena, plan).loops, plan->loop_count, plan->spending,
                  .shares_multipliers = has_routines && plan->shares_multipliers,
                  .spills_products = plan->spills_products};
  for (LoopPlan *loop = reduced.loops; loop < reduced.loops + plan->loop_count && !has_routines;
       loop++) {
    loop->least_interval = 0;
    loop->is_sequential = loop->keeps_multipliers = false;
  }
  return reduced;
}

static bool loop_plans_equal(LoopPlan left, LoopPlan right) {
  return left.unroll == right.unroll && left.least_interval == right.least_interval &&
         left.flattens_otherwise == right.flattens_otherwise &&
         left.is_sequential == right.is_sequential && left.lanes == right.lanes &&
         left.forwarding == right.forwarding && left.is_interchanged == right.is_interchanged &&
         left.is_fused == right.is_fused && left.keeps_rare_arms == right.keeps_rare_arms &&
         left.keeps_multipliers == right.keeps_multipliers;
}

bool plans_equal(const Plan *left, const Plan *right) {
  for (uint32_t loop = 0; loop < left->loop_count; loop++)
    if (!loop_plans_equal(left->loops[loop], right->loops[loop]))
      return false;
  return left->shares_multipliers == right->shares_multipliers &&
         left->spending == right->spending && left->overlaps_calls == right->overlaps_calls &&
         left->merges_pools == right->merges_pools && left->pool_size == right->pool_size &&
         left->spills_products == right->spills_products &&
         left->spills_memories == right->spills_memories;
}

uint32_t wished_unrolling(const LoopFacts *facts) {
  const LoopWishes *wishes = loop_wishes(facts);
  if (wishes->unrolled_by)
    return UNROLL_FULLY;
  if (directive_is_on(wishes->unroll))
    return directive_number(wishes->unroll, KEY_FACTOR, UNROLL_FULLY);
  return wishes->unroll || wishes->pipeline || directive_is_on(wishes->flatten);
}
