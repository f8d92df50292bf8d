// Reads what Yosys and nextpnr say only in their logs.
#pragma once

#include "support/vector.h"

typedef struct {
  bool lacks_delays;  // for some cell
  double arrival;     // in picoseconds
  StringVector names; // of the nets and cells on the longest path; none if there are only wires
} CellTiming;

// From the log of Yosys's `sta`.
CellTiming read_cell_timing(Arena *arena, const char *log);
// What nextpnr has too few sites of, in words; NULL if it has enough.
const char *find_overfull_site(Arena *arena, const char *log);
