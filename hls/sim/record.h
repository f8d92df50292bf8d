// The ways to make a recording.
#pragma once

#include "sim/recording.h"
#include "sim/sim.h"

// Runs the C natively, with the user's testbench or on random inputs. It builds in `directory`.
Recording record_native(Arena *arena, const Simulation *simulation, const char *directory);
// The same with values for each part, where the hardware has ports for the parts of an argument.
Recording record_in_parts(Arena *arena, const Simulation *simulation, const char *directory);
// Evaluates the graph on random inputs.
Recording record_graph(Arena *arena, const Simulation *simulation);
