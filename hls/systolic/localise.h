// Makes the dependences of a system uniform, where that can be done.
#pragma once

#include "systolic/system.h"

// Local variables of fewer dimensions are laid on a face of the largest domain. A value that is
// read at many points then travels through a new variable, which copies it from neighbour to
// neighbour. Variables keep their numbers, and outputs their values. A system that this would not
// leave uniform, with a shifted linear schedule, stays as it was.
void system_localise(Arena *arena, System *system);
