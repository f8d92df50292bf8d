// When and where each point of a system is computed, and where its value is kept.
#pragma once

#include "systolic/mapping_dependences.h"

typedef enum {
  TIMING_LINEAR,
  TIMING_SHIFTED,
  TIMING_VARIABLE_DEPENDENT,
  TIMING_MULTIDIMENSIONAL,
} TimingClass;

enum { MOST_ARRAY_AXES = 2, MOST_ARRAY_INDICES = MOST_ARRAY_AXES + 1 };

// The user's choices; NULL or zero leaves one open.
typedef struct {
  const char *schedule;   // "i + j", or "X: i; Y: i + 2j + 1", or "X: i + j, i; Y: ..."
  const char *projection; // "0,0,1"
  const char *basis;      // "i + j + k, i, j": the time, then the cell's coordinates
  uint32_t rows, columns; // of the array that the problem is folded onto
} MappingRequest;

// Point z of local variable v is computed at slope.z + shift[v], give or take a term that all
// share, in the cell at axes.z. Every local has axis_count + 1 indices, and every read of a local
// by a local is at a constant distance d, with slope.d + shift[reader] - shift[read] >= 1 and each
// coordinate of axes.d in -1..1. The axes extend to a unimodular matrix, so the points of a cell
// are those of a line along the projection.
typedef struct {
  uint32_t axis_count;
  int64_t slope[MOST_ARRAY_INDICES];
  int64_t *shift;                         // by variable; the least of the locals' is 0
  int64_t projection[MOST_ARRAY_INDICES]; // axes.projection = 0
  int64_t period;                         // slope.projection, at least 1
  int64_t axes[MOST_ARRAY_AXES][MOST_ARRAY_INDICES];
} CellAllocation;

// The functions are for each variable, from its points, and NULL for an input. Their parameters are
// the context's. They hold at least for the binding.
typedef struct {
  TimingClass timing_class;
  bool is_given; // the schedule is the user's
  // All have the same dimensions: one, unless the class says otherwise. Every point, of an output
  // too, is lexicographically later than those that it reads. The first that computes is at 0, so
  // a copy of an input may be earlier.
  isl_multi_aff **time;
  // The allocation's axes, for each local. NULL as a whole where the system has no array.
  isl_multi_aff **place;
  CellAllocation allocation;
  const char *why_no_array; // or NULL
  Dependences dependences;  // under the binding, with those on inputs
  // For each local, a modulus for each index, under the binding. Points whose indices agree by
  // these moduli, or by any larger ones, may share a word, in whatever order the points of one time
  // are computed, provided that each reads before it writes.
  int64_t **moduli;
} Mapping;

// Fails with a located error if there is no schedule, or a choice of the user's is illegal.
Mapping map_system(Arena *arena, const System *system, const MappingRequest *request);
