// Puts buffers on the pipes of a circuit: to cut its combinational cycles, to meet the clock, and
// to let iterations overlap. None of them can change a result or cause a deadlock.
#pragma once

#include "elastic/circuit.h"
#include "schedule/latency.h"

// How a loop runs while nothing outside it holds it up, and its branches go the quick way.
typedef struct LoopPace {
  uint32_t interval; // cycles from one iteration to the next
  uint32_t depth;    // cycles of one iteration
  // What keeps the interval from being less, if anything: the operations of a recurrence, or else
  // one whose port or unit is busy for that long.
  NodeVector recurrence;
  NodeId busiest;
  double likely_interval; // with the slow ways too, as often as they are taken
} LoopPace;

typedef struct {
  Latency latency;
  LoopPace *of_loop; // for each header
} Pace;

// Keeps each path of data, valid or ready within the target's budget, where a buffer can. The
// result lasts as long as the circuit.
Pace buffer_circuit(Circuit *circuit, const Allocation *allocation, const Target *target);
