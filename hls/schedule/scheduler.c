// The table of schedulers.
#include "schedule/scheduler.h"

#include "schedule/auto.h"
#include "schedule/exact.h"

const SchedulerRow scheduler_table[SCHEDULER_COUNT] = {
    [SCHEDULER_AUTO] = {"auto", .solve = schedule_auto},

    [SCHEDULER_ASAP] = {"asap", .ignores_units = true},
    [SCHEDULER_ALAP] = {"alap", .ignores_units = true},
    [SCHEDULER_FCFS] = {.name = "fcfs"},
    [SCHEDULER_CRITICAL_PATH] = {.name = "critical-path"},
    [SCHEDULER_LIST] = {.name = "list"},
    [SCHEDULER_FORCE_DIRECTED] = {.name = "force-directed"},

    // Takes each control path of a graph by itself.
    [SCHEDULER_PATH_BASED] = {.name = "path-based"},

    // Proves its answer the best, or gives a bound.
    [SCHEDULER_EXACT] = {"exact", .solve = schedule_exact},
};
