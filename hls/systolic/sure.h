// The language of recurrence equations.
#pragma once

#include "front/front.h"
#include "systolic/sure_bodies.h"

// Fills in all of the program but its graph. Reductions come out serialised. It starts no
// process, and the result's system is complete once the bodies are compiled.
SureBodies read_sure(Arena *arena, const Source *source, Program *program);
