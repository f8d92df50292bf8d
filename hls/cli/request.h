// What the command line asks for.
#pragma once

#include "flow/settings.h"
#include "sim/sim.h"

typedef struct {
  Arena *arena;
  Source source;
  const char *directory;
  const char *target, *device;
  Settings settings;     // without the library, and with a zero clock for the target's own
  Simulation simulation; // only what options set
  bool wants_constraints, wants_template, wants_wrapper, wants_depfile;
  bool closes_timing;
  bool wants_help;
} Request;
