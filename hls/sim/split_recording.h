// Native code knows an argument whole, where the hardware has ports for each of its parts.
#pragma once

#include "sim/record.h"

// As record_native, but with values for each part.
Recording record_in_parts(Arena *arena, const Simulation *simulation, const char *directory);
