// In which iterations of a loop a predicate can be set, going by its tests of the loop's counters.
#pragma once

#include "analysis/linear.h"

typedef struct {
  int64_t least, most; // the latter may be UNBOUNDED, or below the former if there are none
} CountRange;

CountRange counts_under(Linearity *linearity, const Loop *loop, NodeId predicate);
