// Holds a solution to its problem. It shares no code with the schedulers.
#pragma once

#include "schedule/problem.h"

// What is wrong, or NULL.
const char *solution_find_fault(const Problem *problem, const Solution *solution);
