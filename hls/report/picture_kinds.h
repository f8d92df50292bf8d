// The pictures that `weft graph` draws.
#pragma once

#include "ir/listing.h"
#include "report/picture.h"
#include "report/report.h"

typedef struct {
  Arena *arena;
  const Listing *listing;        // for a picture of code
  const Report *report;          // for a picture of hardware
  const char *slice;             // the name whose sources alone are drawn, or NULL
  StringVector opened;           // the blocks to draw as data flow, or "all"
  const struct Circuit *circuit; // for a picture of one
} Subject;

typedef struct {
  const char *name;
  Picture (*draw)(const Subject *subject);
  bool shows_hardware, slices, opens_blocks, shows_all_tasks, shows_circuit, shows_recurrences;
} PictureKind;

// Ends with a null name.
extern const PictureKind picture_kinds[];

Picture draw_ssa(const Subject *subject);
Picture draw_dfg(const Subject *subject);
Picture draw_extended_dfg(const Subject *subject);
Picture draw_cdfg(const Subject *subject);
Picture draw_steer(const Subject *subject);
Picture draw_schedule(const Subject *subject);
