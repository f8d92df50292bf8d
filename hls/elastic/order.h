// The order among the effects of an elastic circuit.
//
// An order token is a variable without bits, which is steered, merged and forked like any other.
// To have it means that the effects which last gave it have had their turn. Tokens below `lasting`
// are set by the entry, are live everywhere, and are what a return waits for. The others are set
// and used up by the steps around one block.
//
// The inputs of an effect's component are its operands and then one control token: the join of
// what its step takes or, if it has no step, the block's own where every operand is floating, or
// else NO_PIPE. Its outputs are a load's word, and then a control token if it has a step.
#pragma once

#include "analysis/loops.h"
#include "tech/target.h"

// Joins the tokens that it takes, passes the result through the effect, if it has one, and makes
// that the new value of each token that it gives. Neither list is empty.
typedef struct {
  NodeId effect;
  IndexVector takes, gives;
} OrderStep;

typedef VECTOR(OrderStep) OrderSteps;

typedef struct Order {
  uint32_t lasting, count; // of tokens
  const char **names;      // for each token
  OrderSteps *of_block;    // in the order of its nodes; all come before its exits
  OrderSteps *of_exit;  // for each node. These have no effect, and run only if the exit is taken.
  IndexVector *passing; // for each block, the tokens that enter it beside the lasting ones
  // For each node. A store with a queue has its turn once its index is there, and writes when its
  // word follows; later accesses of that index wait meanwhile. Zero for all other nodes.
  uint32_t *queue_slots;
  bool *hands_on_early; // for each load, whether its token comes out in the cycle of its turn
  LoopForest forest;
} Order;

const Order *order_effects(Arena *arena, const Graph *graph, const Target *target);
