// Asks a SAT solver whether a problem has a schedule of a given length.
#pragma once

#include "schedule/lower_bound.h"

typedef enum { ANSWER_UNKNOWN, ANSWER_FITS, ANSWER_IMPOSSIBLE } Answer;

// `length` is at least the bound's. The solver's work is counted in conflicts, weighted by the size
// of the formula; it uses at most `allowance` and adds what it used to `spent`. Only a schedule
// that fits is written to `solution`.
Answer decide_length(const Problem *problem, const LowerBound *bound, uint32_t length,
                     int64_t allowance, int64_t *spent, Solution *solution);
