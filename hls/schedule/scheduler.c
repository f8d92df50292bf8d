// The table of schedulers.
#include "schedule/scheduler.h"

#include "schedule/solvers.h"

const SchedulerRow scheduler_table[SCHEDULER_COUNT] = {
    [SCHEDULER_AUTO] = {"auto", .solve = solve_auto},
    [SCHEDULER_ASAP] = {"asap", solve_asap, .ignores_units = true},
    [SCHEDULER_ALAP] = {"alap", solve_alap, .ignores_units = true},
    [SCHEDULER_FCFS] = {"fcfs", .solve = solve_fcfs},
    [SCHEDULER_CRITICAL_PATH] = {"critical-path", .solve = solve_critical_path},
    [SCHEDULER_LIST] = {"list", .solve = solve_list},
    [SCHEDULER_FORCE_DIRECTED] = {"force-directed", .solve = solve_force_directed},
    // The solver only puts each basic block in order; schedule/path_based.h does the rest.
    [SCHEDULER_PATH_BASED] = {"path-based", .solve = solve_auto},
    [SCHEDULER_EXACT] = {"exact", .solve = solve_exact},
};
