// The design as Yosys maps it to the target's cells, in a form that both simulators read.
#pragma once

#include "sim/sim.h"

// Writes it into `directory`, and returns the names of its files there, with blanks between them.
const char *write_mapped_design(Arena *arena, const Simulation *simulation, const char *directory);
