// What a dynamic construct is assumed to take, after Ha and Lee. A profile costs the processor
// time that it reserves, and all processors are charged for the time by which it is overrun.
#pragma once

#include "front/front.h"
#include "support/distribution.h"

// Where the construct stands.
typedef struct {
  uint32_t processors;
  double spare_work; // cycles of other actors that can run meanwhile; may be INFINITY
  Assumption assumption;
} Surroundings;

typedef struct {
  uint64_t assumed; // count or depth
  double length;    // of the profile, in cycles
  double overrun;   // expected
  double cost;      // in cycles of one processor, with the idle time that nothing can fill
} Profile;

// Iterations that take `cycles` each, on `groups` groups of `group_size` processors.
typedef struct {
  uint32_t group_size, groups;
  double cycles;
} LoopShape;

typedef struct {
  uint32_t group_size;
  uint32_t width;  // the calls that an inner call makes
  uint32_t levels; // that are spread over width^levels groups
  double inner_cycles, leaf_cycles;
} RecursionShape;

// finishes[i][j] is when branch i ends on processor j.
typedef struct {
  uint32_t branches, processors;
  const double *chances;
  double *const *finishes;
} CaseShape;

Profile loop_profile(const Distribution *counts, LoopShape shape, Surroundings surroundings);
// The cost is infinite if the assumed depth is less than the levels.
Profile recursion_profile(const Distribution *depths, RecursionShape shape,
                          Surroundings surroundings);
// Fills in the assumed end on each processor. `assumed` is the branch that ends nearest to it.
Profile case_profile(Arena *arena, CaseShape shape, Surroundings surroundings, double *ends);

// Of a whole call on one group.
double recursion_cycles(RecursionShape shape, uint64_t depth);
// The expected inner calls from one place at that depth down.
double inner_calls(const Distribution *depths, uint32_t width, uint64_t depth);
// Whether the expected number of calls is infinite, or as good as that. Profiles then leave out
// the deepest recursions.
bool recursion_is_unbounded(const Distribution *depths, uint32_t width);
