// Runs of Yosys. Each leaves NAME.ys and NAME.log in its directory, so that it can be repeated.
#pragma once

#include "synth/family.h"

typedef struct {
  const FamilyTools *family;
  bool uses_dsp;         // whether the device has DSP blocks
  const char *directory; // where Yosys runs; it is made if need be
  const char *source;    // the Verilog, from that directory, by a path without blanks
  const char *module;
  const char *options; // more for the family's synthesis command, or NULL
} Mapping;

// Returns the log.
char *yosys_run(Arena *arena, const char *directory, const char *name, const char *script);
// Maps the module to the family's cells, and then runs the commands in `ending`.
void yosys_map(Arena *arena, const Mapping *mapping, const char *ending);
// The same, ending with the cells as Verilog in a file of the directory.
void yosys_write_netlist(Arena *arena, const Mapping *mapping, const char *file);
