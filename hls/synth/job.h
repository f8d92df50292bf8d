// What the steps of one measurement share.
#pragma once

#include "support/json.h"
#include "synth/family.h"
#include "synth/measure.h"

#include <stdio.h>

typedef struct {
  Arena *arena;
  const Design *design;
  const Interface *interface;
  const Settings *settings;
  FamilyTools family;
  const char *directory;
  json_t *cells; // the mapped module, as Yosys writes it
  Measurement result;
} Job;

// cells.c

// These read a file of the job's directory, and the caller releases what they return.
json_t *job_read_json(const Job *job, const char *file);
json_t *job_read_module(const Job *job, const char *file, const char *module);
Area cells_area(const Job *job);
// The bits of a port of the mapped module: numbers for nets, strings for constants.
json_t *cells_port_bits(const Job *job, const char *port);
bool cell_port_is_output(json_t *cell, const char *port);
// The names of the nets that a cell of a module drives.
StringVector cell_output_nets(Arena *arena, json_t *module, const char *cell);

// source_path.c

// Nets of a module, named as `wire` or `wire[bit]`.
typedef struct {
  json_t *module;
  const char *prefix; // of the names that are the design's
  StringVector nets;  // along the path
  StringVector ends;  // what the register or RAM at its end drives
} NetPath;

SourcePath source_path(const Job *job, const NetPath *path);

// harness.c

#define HARNESS_INSTANCE "inner"

// Prints the module TOP_harness.
void harness_print(Job *job, FILE *stream);

// cell_timing.c and route.c each fill in the result's timing.

void time_cells(Job *job);
void place_and_route(Job *job);
// The path of the family's router. Fails unless that is installed.
const char *require_router(Arena *arena, const FamilyTools *family);

// route_timing.c

typedef struct {
  Picoseconds delay;
  StringVector nets;
  const char *last_cell; // NULL where there is no path
} RoutedPath;

// Its texts are the report's own.
RoutedPath find_longest_path(Arena *arena, const Library *library, json_t *report);
// Fills in the result's timing from the files that nextpnr has left for the harness `top`.
void read_routed_timing(Job *job, const char *top);
