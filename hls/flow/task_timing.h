// How long tasks take, alone and together, by their schedules.
#pragma once

#include "flow/tasks.h"

// The likely cycles that a task works in each call of the top, if it never waits.
double task_cycles(const TaskDesign *design, uint32_t task);
TaskTiming task_timing(const Design *part);
// Of a call of the top that overlaps no other: sure bounds, and a guess that no queue fills.
Latency tasks_latency(Arena *arena, const TaskDesign *design);
