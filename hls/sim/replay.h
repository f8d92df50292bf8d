// Replays a recording in a Verilog simulator, through the Makefile that is left for the user.
#pragma once

#include "sim/recording.h"
#include "sim/sim.h"

// Fails unless the programs for that are installed.
void replay_require_tools(Arena *arena, const Simulation *simulation);
// Writes the testbench into `directory`, runs it and prints its verdict.
Difference replay_in_verilog(Arena *arena, const Simulation *simulation, const Recording *recording,
                             const char *directory, uint64_t cycle_limit);
