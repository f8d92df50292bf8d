// The choices that trade area for time. The passes follow a plan; flow/search.c picks the plan.
#pragma once

#include "ir/graph.h"

#define UNROLL_FULLY UINT32_MAX

// What may be spent where a memory's ports hold a loop back. Each allows all those after it.
typedef enum { SPEND_ON_COPIES, SPEND_ON_MEMORIES, SPEND_ON_WINDOWS, SPEND_NOTHING } Spending;

// All zero is what is usually right.
typedef struct {
  uint32_t unroll;      // copies of the body; zero leaves it to a rule of thumb
  uint32_t lanes;       // iterations of an outer loop that go through its inner loops together
  uint32_t forwarding;  // iterations whose stores are forwarded to loads at run time
  bool is_interchanged; // with the loop inside it
  bool is_fused;        // with the loop before it
  uint32_t least_interval;

  bool flattens_otherwise; // than a rule of thumb says, its inner loop into it
  bool is_sequential;      // not pipelined
  bool keeps_multipliers;  // to itself, where others are shared
  bool keeps_rare_arms;    // in the loop, where they could be taken out of its pipeline
  bool keeps_width;        // the search leaves `unroll` and `lanes` as they are
} LoopPlan;

typedef struct {
  LoopPlan *loops; // by identity
  uint32_t loop_count;
  Spending spending;
  bool shares_multipliers;
  bool merges_pools; // operations share a unit however they differ in size
  // Products and memories that find no block left in the target's room are built from LUTs.
  bool spills_products, spills_memories;
  bool overlaps_calls; // of a graph of one block, which is then a pipeline
  // Shared units that a block which is no pipeline may use at once; zero for any number.
  uint32_t pool_size;
  // Picoseconds that each block leaves unused in a step. They follow from the rest of the plan.
  const int32_t *cuts;
  uint32_t block_count;
} Plan;

static inline int32_t plan_cut(const Plan *plan, uint32_t block) {
  return block < plan->block_count ? plan->cuts[block] : 0;
}

static inline LoopPlan plan_for_loop(const Plan *plan, uint32_t identity) {
  return identity < plan->loop_count ? plan->loops[identity] : (LoopPlan){0};
}

// One whose loops may be changed.
Plan plan_copy(Arena *arena, const Plan *plan);
// With only what the passes go by, so that plans which differ in the rest give one graph.
Plan plan_for_passes(Arena *arena, const Plan *plan, bool has_routines);
bool plans_equal(const Plan *left, const Plan *right);

// The copies of a loop's body that pragmas ask for, as in a plan; zero where they leave it open.
uint32_t wished_unrolling(const LoopFacts *facts);
