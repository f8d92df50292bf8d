// In which iterations of a loop a predicate can be set, going by its tests of the loop's counters.
#pragma once

#include "analysis/linear.h"

typedef struct {
  int64_t least, most; // the latter may be UNBOUNDED, or below the former if there are none
} CountRange;

CountRange counts_under(Linearity *linearity, const Loop *loop, NodeId predicate);

// A form in the counters of the loops around a loop that its count never passes, as in a triangular
// nest. It lies between zero and the loop's own bound.
bool find_last_count(Linearity *linearity, const Loop *loop, Linear *last);
// The least and the greatest value of a form as a simple loop is entered. False if it has other
// terms than bounded counters of the loops around that one.
bool bound_on_entry(Linearity *linearity, const Loop *loop, const Linear *form, CountRange *range);
