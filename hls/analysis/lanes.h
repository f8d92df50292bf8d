// Whether several iterations of an outer loop can go through its inner loops together, as lanes
// under one control.
#pragma once

#include "analysis/linear.h"

// For each node, whether it may differ between lanes; NULL if there cannot be so many lanes. The
// loop then has a constant trip count, and what it carries, counters aside, it uses only in the
// block from which it goes round.
const bool *find_lane_values(Linearity *linearity, const Loop *loop, uint64_t lanes);
