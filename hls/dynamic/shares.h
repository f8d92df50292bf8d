// The quasi-static schedule: a share of the processors and a profile for each construct, from the
// innermost outward, and a timetable for the top around them.
#pragma once

#include "dynamic/timetable.h"

typedef struct {
  const Timetable *top;
  uint32_t *processors; // the user's number for each of the top's
} QuasiStatic;

// Without a number of processors there is one, and pins are passed over.
QuasiStatic share_processors(Arena *arena, const Firings *firings, const ActorCost *costs,
                             NetworkWishes wishes);
