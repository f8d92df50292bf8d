// What the command line asks for.
#pragma once

#include "explore/explore.h"
#include "flow/settings.h"
#include "network/dot_network.h"
#include "sim/sim.h"

#include <string.h>

typedef struct {
  const char *name, *text; // the latter is NULL where it takes no value
  bool shapes_design;      // so `weft build` takes it too
} GivenOption;

typedef struct {
  uint32_t kind, format; // as cli/graph.h numbers them
  const char *slice;
  StringVector opened;
  bool is_optimized;
} PictureRequest;

typedef struct {
  Arena *arena;
  VECTOR(GivenOption) given; // in order
  Source source;
  NetworkFiles network;           // all zero unless the source is a network in DOT
  const StringVector *files_read; // so far
  const char *directory;
  const char *target, *device;
  Settings settings;     // without the library, and with a zero clock for the target's own
  Simulation simulation; // only what options set
  PictureRequest picture;
  bool wants_constraints, wants_template, wants_wrapper, wants_depfile, wants_figures;
  bool closes_timing;
  ComparisonKind compares_by;
  ComparisonForm comparison_form;
  Exploration exploration; // only what options set
  bool wants_help;
} Request;

static inline bool request_gives(const Request *request, const char *name) {
  FOR_EACH (given, request->given)
    if (strcmp(given->name, name) == 0)
      return true;
  return false;
}
