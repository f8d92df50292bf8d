// Force-directed list scheduling, which keeps to the limits on units.
#pragma once

#include "schedule/unit_search.h"

// The context is an Aim.
LimitedSolver defer_by_force;
