// The mean time of a call, from running the steps on a clock for each processor.
#pragma once

#include "dynamic/steps.h"

// `busy_cycles` has, by processor, the mean cycles that its finished hardware takes when it never
// waits. The steps' own estimates only say how those cycles are spread.
double expected_makespan(const StepProgram *program, const double *busy_cycles);
