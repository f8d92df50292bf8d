// Says who waits for whom in a deadlock.
#pragma once

#include "flow/tasks.h"
#include "rtl/netlist_interpreter.h"

#define DEADLOCK "the tasks deadlock"

// Each of the design's waits that is set and, on a line of its own, what would help.
const char *deadlock_text(Arena *arena, const TaskDesign *design, const bool *waits,
                          const char *separator);
// The same for a NetlistTrial, whose context is the TaskDesign.
const char *describe_deadlock(Arena *arena, const void *context, const NetlistInterpreter *state);
// Whether each of the design's waits is set.
const bool *read_waits(Arena *arena, const TaskDesign *design, const NetlistInterpreter *state);
