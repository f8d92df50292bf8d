// Schedules a design more tightly until its netlist meets the clock.
#pragma once

#include "flow/implement.h"

enum { TOO_LARGE_TO_REPEAT = 50000 }; // in nodes

// The arena must outlive the design's plan.
Design meet_clock(Arena *arena, Flow flow, const Graph *prepared, const Plan *plan);
