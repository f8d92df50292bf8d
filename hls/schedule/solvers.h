// The schedulers, one a file. docs/scheduling.md compares them.
#pragma once

#include "schedule/scheduler.h"

Solver solve_asap, solve_alap, solve_fcfs, solve_critical_path, solve_list, solve_force_directed;
Solver solve_auto, solve_exact;
