// The C that one processor runs.
#pragma once

#include "dynamic/steps.h"

// What all the program's processors share. It comes before their functions.
void write_statics(Glue *glue, const StepProgram *program);
// Adds a function to the glue. Its arguments are the processor's inputs and outputs in the order of
// the actors, and then its queues in their order.
Interface *write_processor_code(Arena *arena, Glue *glue, const StepProgram *program,
                                uint32_t processor, const char *name);
