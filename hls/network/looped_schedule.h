// A sequence of firings with loops in it, such as A(2B(2C)).
#pragma once

#include "network/network.h"

typedef struct LoopedSchedule {
  uint64_t count;                     // of firings, or of runs of the body
  ActorId actor;                      // NO_ACTOR for a loop
  VECTOR(struct LoopedSchedule) body; // of a loop
} LoopedSchedule;
