// Statements as a data-flow graph: a node for each operator, and an edge for each use of a value.
#pragma once

#include "ir/listing.h"
#include "report/picture.h"

typedef struct {
  Picture *picture;
  const Listing *listing;
  const bool *is_kept;
  bool is_extended; // values are nodes too
  uint32_t group;
  // A block alone takes other blocks' values, and those of its own earlier runs, by name.
  bool is_one_block;
} FlowView;

void draw_flow(FlowView view, IndexVector statements);
