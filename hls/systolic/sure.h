// The language of recurrence equations.
#pragma once

#include "front/front.h"
#include "systolic/system.h"

// Fills in all of the program but its graph. Reductions come out serialised.
System *read_sure(Arena *arena, const Source *source, Program *program);
