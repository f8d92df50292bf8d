// Makes the dependences of a system uniform, where that can be done.
#pragma once

#include "systolic/system.h"

// Local variables of fewer dimensions are laid on a face of the largest domain. A value that is
// read at many points then travels through a new variable, which copies it from neighbour to
// neighbour. What an output computes moves to a local variable, so that the output is a copy.
// Variables keep their numbers, and the values of the outputs stay the same.
void system_localise(Arena *arena, System *system);
