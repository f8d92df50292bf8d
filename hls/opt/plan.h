// The choices that trade area for time. The passes follow a plan; flow/search.c picks the plan.
#pragma once

#include "support/vector.h"

#define UNROLL_FULLY UINT32_MAX

// How far back a loop may keep the words that it has read, and which memories may be banked. Each
// is done only where ports hold a loop back.
typedef enum { REUSE_ROWS, REUSE_COLUMNS, REUSE_NOTHING } ReuseLimit;
typedef enum { BANK_COPIES, BANK_OWN_MEMORIES, BANK_NOTHING } BankLimit;

// All zero is what is usually right.
typedef struct {
  uint32_t unroll; // copies of the body; zero leaves it to a rule of thumb
  uint32_t least_interval;
  ReuseLimit reuse;
  bool flattens_otherwise; // than a rule of thumb says, its inner loop into it
  bool is_sequential;      // not pipelined
  bool keeps_multipliers;  // to itself, where others are shared
} LoopPlan;

typedef struct {
  LoopPlan *loops; // by identity
  uint32_t loop_count;
  BankLimit banks;
  bool shares_multipliers;
  // Products and memories that find no block left in the target's room are built from LUTs.
  bool spills_products, spills_memories;
  bool overlaps_calls; // of a graph of one block, which is then a pipeline
  // Shared units that a block which is no pipeline may use at once; zero for any number.
  uint32_t pool_size;
} Plan;

static inline LoopPlan plan_for_loop(const Plan *plan, uint32_t identity) {
  return identity < plan->loop_count ? plan->loops[identity] : (LoopPlan){0};
}

bool plans_equal(const Plan *left, const Plan *right);
