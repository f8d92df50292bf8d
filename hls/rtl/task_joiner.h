// What the files that join tasks share.
#pragma once

#include "rtl/task_netlist.h"

// The ports of a task, which are wires of the whole.
typedef struct {
  Net start, ready, done, idle, error, result;
  Pins (*arguments)[ARRAY_PORTS];
} TaskPins;

typedef struct {
  Generator generator; // of the whole, as for a graph with nothing in it
  const TaskLayout *layout;
  const TaskSystem *system;
  TaskPins *pins; // for each task
  TaskNetlist result;
} Joiner;

// Starts the tasks, and gives the top its handshake and result. Drives the tasks' scalar inputs.
void connect_task_calls(Joiner *joiner);
// Adds the wires that show simulations who waits for whom.
void watch_for_deadlock(Joiner *joiner);
