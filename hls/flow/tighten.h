// Schedules a design more tightly until its netlist meets the clock.
#pragma once

#include "flow/stages.h"

enum { TOO_LARGE_TO_REPEAT = 50000 }; // in nodes

Design meet_clock(Flow flow, const Graph *prepared, const Plan *plan);
