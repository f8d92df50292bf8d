// Holds a finished design to the user's limits on steps, units and area.
#pragma once

#include "flow/flow.h"

// The steps by which the longest block overruns --latency.
uint32_t design_overrun(const Design *design, const Settings *settings);
// The constraint that is not met and, on a second line, the nearest that can be; or NULL.
const char *design_find_breach(Arena *arena, const Design *design, const Settings *settings);
// As --units takes them.
const char *unit_limits_text(Arena *arena, const uint32_t limits[UNIT_CLASS_COUNT]);
// How much more a goal cares for time than for area, as an exponent.
double goal_weight(Goal goal);
// The logarithm of what the goal would have small, and far more for a design that breaks a
// constraint.
double design_badness(const Design *design, const Settings *settings);
