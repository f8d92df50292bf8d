// Compiles the user's C, with the recorder and the sanitizers, to a program for this machine.
#pragma once

#include "sim/sim.h"

// Whether the top function is main, so that the program is its own testbench.
bool program_is_whole(const Program *program);
// Whether the program makes random calls, having no testbench and no main of its own as the top.
bool native_draws_inputs(const Simulation *simulation);
// Whether the native program traces each access, to find the elements that a call uses.
bool native_watches(const Argument *argument);
// Returns the path of the program, which is in `directory`.
const char *native_build(Arena *arena, const Simulation *simulation, const char *directory);
