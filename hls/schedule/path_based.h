// Path-based scheduling (Camposano, 1991): controller states that run on through branches.
#pragma once

#include "schedule/schedule.h"

// From a schedule of basic blocks without pipelines, which puts the operations in order, to one of
// a new graph whose blocks are the states. That graph is the caller's to destroy. `is_frugal`
// allows no more units than the basic blocks use.
Schedule *schedule_paths(Arena *arena, const Schedule *blocks, const Target *target,
                         const Plan *plan, bool is_frugal, Graph **states);
