// From a system of tasks to hardware: each goes through the flow alone, and they are then joined.
#pragma once

#include "flow/flow.h"
#include "rtl/task_netlist.h"

typedef struct TaskDesign {
  const TaskSystem *system;
  Design *parts;      // for each task
  uint64_t *depths;   // for each link, as built
  uint32_t window;    // the most calls of the top that may be under way
  TaskNetlist joined; // whose netlist is the design's
  const LinkEnds *ends;
  uint32_t bottleneck;
  bool is_exact;   // no data changes when a word moves, so the interval is certain
  double interval; // the likely cycles from call to call
} TaskDesign;

// As `synthesize_core`.
Design synthesize_tasks(Arena *arena, const TaskSystem *system, const Settings *settings);
// The likely cycles that a task works in each call of the top, if it never waits.
double task_cycles(const TaskDesign *design, uint32_t task);
