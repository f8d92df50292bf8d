// A technology library: what operations, multiplexers and memories cost on a target.
#pragma once

#include "ir/opcode.h"
#include "support/vector.h"

typedef int32_t Picoseconds;

typedef struct {
  double lut, ff, dsp, bram; // block RAMs of the target's smallest size
} Area;

Area area_add(Area left, Area right);
Area area_scale(Area area, double factor);

// Delays are measured against the logic budget, in which a value from a register arrives at zero.
typedef struct {
  Area area;
  uint32_t latency;   // clock edges between operands and result; zero for plain logic
  uint32_t occupancy; // steps before the unit takes new operands; at least one
  // Plain logic has only an input delay, which is its whole delay.
  Picoseconds input_delay, output_delay;
} Cost;

typedef struct {
  const char *name;
  // As in the scheduling literature: each operation takes whole steps, nothing chains, the graph is
  // scheduled as written, and multiplexers are free.
  bool is_stepwise;
  Picoseconds default_clock;
  const char *device; // the default part, or NULL
  Area capacity;      // of that part; zero where there is no limit
  Area weights;       // what each resource counts for in one figure of area
  // The widest signed operands of a DSP block's multiplier, wider first; zero without such blocks.
  uint32_t dsp_widths[2];
  bool has_distributed_ram;
  bool has_true_dual_port_ram;
  struct LibraryTables *tables;
} Library;

// `target` is the name of a built-in library or the path of a file.
const Library *library_load(Arena *arena, const char *target);

double library_weigh(const Library *library, Area area);
// What a clock period leaves for logic, after routing and a register's own delays.
Picoseconds library_logic_budget(const Library *library, Picoseconds clock);
// The shortest clock period with that budget.
Picoseconds library_clock_for_budget(const Library *library, Picoseconds budget);
