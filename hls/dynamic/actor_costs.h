// The cycles that a firing of each actor takes in hardware.
#pragma once

#include "dynamic/roles.h"
#include "flow/settings.h"
#include "front/c_session.h"

typedef struct {
  double cycles;
  double interval; // between firings that overlap in a pipeline; zero where they cannot
  bool has_state;  // a stream counts as that
} ActorCost;

// By actor. Each function is built once by itself.
ActorCost *measure_actors(Arena *arena, CSession *session, const Cast *cast,
                          const Settings *settings);
// Of a copy or a transfer. A single word moves beside other work.
static inline double moving_cycles(uint64_t words) { return words > 1 ? (double)words : 0; }
