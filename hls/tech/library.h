// A technology library: what operations, multiplexers and memories cost on a target.
#pragma once

#include "ir/opcode.h"
#include "support/vector.h"

#include <math.h>

typedef int32_t Picoseconds;

typedef struct {
  double lut, ff, dsp, bram; // block RAMs of the target's smallest size
} Area;

#define UNLIMITED_AREA ((Area){INFINITY, INFINITY, INFINITY, INFINITY})

enum { AREA_RESOURCES = 4 };
// As libraries and options name them, and as messages do.
extern const char *const area_names[AREA_RESOURCES], *const area_nouns[AREA_RESOURCES];

double *area_part(Area *area, uint32_t resource);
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

// Which synthesis script and which router a library is for.
typedef enum { FAMILY_NONE, FAMILY_XC7, FAMILY_ECP5, FAMILY_ICE40, FAMILY_COUNT } Family;

extern const char *const family_names[FAMILY_COUNT];

typedef struct {
  const char *name;
  Area capacity;                // INFINITY where there is no limit
  const char *router, *package; // nextpnr's names, as in --hx8k --package ct256; or NULL
  const char *library;          // the built-in library that has this part's figures, or NULL
} Device;

typedef struct {
  const char *name;
  Family family;
  // As in the scheduling literature: each operation takes whole steps, nothing chains, the graph is
  // scheduled as written, and multiplexers are free.
  bool is_stepwise;
  Picoseconds default_clock;
  VECTOR(Device) devices;
  Device device; // the chosen part; without a name or limits if the library has none
  Area weights;  // what each resource counts for in one figure of area
  // The widest signed operands of a DSP block's multiplier, wider first; zero without such blocks.
  uint32_t dsp_widths[2];
  bool has_distributed_ram;
  bool has_true_dual_port_ram;
  struct LibraryTables *tables;
} Library;

bool is_built_in_target(Arena *arena, const char *target);
// `target` is the name of a built-in library or the path of a file. `device` is NULL for the
// library's first.
const Library *library_load(Arena *arena, const char *target, const char *device);

double library_weigh(const Library *library, Area area);
// What a clock period leaves for logic, after routing and a register's own delays.
Picoseconds library_logic_budget(const Library *library, Picoseconds clock);
// The shortest clock period with that budget.
Picoseconds library_clock_for_budget(const Library *library, Picoseconds budget);
