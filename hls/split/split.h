// Makes tasks of a C program. docs/tasks.md has the rules, and split/splitter.h the steps.
#pragma once

#include "flow/settings.h"
#include "front/front.h"
#include "ir/task_system.h"

typedef struct Split {
  const DirectiveOutcome *outcomes; // by directive; for DATAFLOW and STREAM
} Split;

// Gives a C program its tasks, if it has any, and leaves its graph as it is. They are optional
// unless a pragma or a stream variable asks for them.
void split_program(Arena *arena, Program *program, const Settings *settings);
