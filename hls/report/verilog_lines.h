// Which lines of TOP.v compute each operation.
#pragma once

#include "report/area_items.h"

// Each vector holds pairs of a first and a last line, which count from 1 and may overlap.
typedef struct {
  IndexVector **of_operation; // by part and node
  IndexVector *of_item;       // for a unit or memory, what all of its operations share
} VerilogLines;

VerilogLines report_verilog_lines(Arena *arena, const Report *report, const char *verilog,
                                  const VerilogIndex *index, const AreaItems *area);
