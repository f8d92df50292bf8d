// How long the effects of an elastic circuit take, and which RAM ports they share.
#pragma once

#include "elastic/order.h"
#include "schedule/allocation.h"

// An effect takes all its inputs in one cycle, its turn; only the word of a store that has a queue
// is taken later, one to `queue_slots` cycles after. An output with a latency holds that many
// tokens. Readiness passes from the outputs to the inputs within a cycle.
typedef struct {
  uint32_t latency;         // from its turn to a load's word
  uint32_t token_latency;   // from its turn to its token: zero or one
  uint32_t interval;        // the least cycles between turns, for the port that it shares
  Picoseconds input_delay;  // from an operand to a register, or to the word if that has no latency
  Picoseconds output_delay; // from the clock to a word that has a latency
  Picoseconds turn_delay;   // from a valid input to the ready of the others, or to an early token
  uint32_t port;            // of its RAM
} EffectTiming;

// For each node. The allocation says what the memories are.
const EffectTiming *time_effects(Arena *arena, const Graph *graph, const Order *order,
                                 const Target *target, const Allocation *allocation);
