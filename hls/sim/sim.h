// Co-simulation of generated Verilog against the source that it came from.
#pragma once

#include "flow/flow.h"
#include "front/front.h"

typedef enum { SIMULATOR_VERILATOR, SIMULATOR_ICARUS, SIMULATOR_BUILTIN } Simulator;

typedef struct {
  const Source *source;
  const Program *program; // as the front end gave it
  const Settings *settings;
  const Design *design;
  const char *directory; // holds TOP.v, and gets the testbench
  Simulator simulator;
  const char *testbench; // the user's C file, or NULL for random inputs
  uint64_t seed;
  uint32_t calls;          // random ones, or the testbench's first; zero for the default
  uint64_t maximum_cycles; // of one call; zero for the default
  uint32_t stall_percent;  // about how often what is outside the design keeps it waiting
  bool hides_output;       // what the testbench prints
  bool writes_waveform;
  bool runs_netlist; // what Yosys makes of TOP.v, in its place
} Simulation;

// Fails on options that do not go together, and on a tool that is missing. It needs no design yet.
void simulation_check(Arena *arena, const Simulation *simulation);
// TOP_sim, in the simulation's directory.
const char *simulation_directory(Arena *arena, const Simulation *simulation);
// Prints the outcome, and returns whether hardware and source agree.
bool simulate(Arena *arena, const Simulation *simulation);
