// The optimum with a proof, or else the best that a large, fixed effort finds and a bound.
#pragma once

#include "schedule/scheduler.h"

Solver schedule_exact;
