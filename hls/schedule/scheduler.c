// The table of schedulers.
#include "schedule/scheduler.h"

#include "schedule/auto.h"
#include "schedule/classic.h"
#include "schedule/exact.h"

const SchedulerRow scheduler_table[SCHEDULER_COUNT] = {
    [SCHEDULER_AUTO] = {"auto", .solve = schedule_auto},

    [SCHEDULER_ASAP] = {"asap", solve_asap, .ignores_units = true},
    [SCHEDULER_ALAP] = {"alap", solve_alap, .ignores_units = true},
    [SCHEDULER_FCFS] = {"fcfs", .solve = solve_fcfs},
    [SCHEDULER_CRITICAL_PATH] = {"critical-path", .solve = solve_critical_path},
    [SCHEDULER_LIST] = {"list", .solve = solve_list},
    [SCHEDULER_FORCE_DIRECTED] = {"force-directed", .solve = solve_force_directed},

    // The solver only puts each basic block in order; schedule/path_based.h does the rest.
    [SCHEDULER_PATH_BASED] = {"path-based", .solve = schedule_auto},

    // Proves its answer the best, or gives a bound.
    [SCHEDULER_EXACT] = {"exact", .solve = schedule_exact},
};
