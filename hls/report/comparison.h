// Designs side by side: a row of figures for each, and their printing.
#pragma once

#include "report/report.h"

typedef struct {
  const char *name;
  uint32_t steps;                     // of the longest block
  uint32_t states;                    // of the controller
  uint64_t least_cycles, most_cycles; // may be UNKNOWN_CYCLES
  uint32_t units[UNIT_CLASS_COUNT];
  uint32_t registers, multiplexer_inputs; // of the datapath, each a whole word
  double area;
  const char *remark; // or NULL
} ComparisonRow;

typedef VECTOR(ComparisonRow) Comparison;

ComparisonRow comparison_row(const Report *report);
void comparison_print(FILE *stream, Comparison rows);
