// From a system of tasks to hardware: each goes through the flow alone, and they are then joined.
#pragma once

#include "flow/flow.h"
#include "rtl/task_netlist.h"

typedef struct TaskDesign {
  const TaskSystem *system;
  const LinkEnds *ends;
  Design *parts;      // for each task
  uint64_t *depths;   // for each link, as built
  uint32_t window;    // the most calls of the top that may be under way
  TaskNetlist joined; // whose netlist is the design's
  uint32_t bottleneck;
  double interval;      // the likely cycles from call to call, where they overlap
  bool is_exact;        // that was seen in a rehearsal, and no data can change it
  const char *deadlock; // that the rehearsal ended in, or NULL
} TaskDesign;

// As `synthesize_core`.
Design synthesize_tasks(Arena *arena, const TaskSystem *system, const Settings *settings);
// The cycles for which all tasks must wait before that is surely a deadlock.
static inline uint32_t tasks_patience(const Design *design) {
  return (2 * design->longest_block) + 8;
}
