// What the search keeps of the design that a plan gave.
#pragma once

#include "flow/stages.h"

// Of a loop, or of the whole design.
typedef struct {
  double cycles;
  double shortfall;          // the logarithm of its interval over what PIPELINE asks for
  bool has_pools;            // operations that could share units
  bool has_sequential_pools; // several of them in a block that is no pipeline
  bool has_added_memories;   // copies, banks or line buffers
  bool has_recurrence;       // that sets its interval
  bool recurs_in_memory;     // that recurrence runs from a store to a load
} Traits;

typedef struct {
  Plan plan;
  double time, area;
  bool is_uncertain; // it misses the clock, and meeting it may cost any time
  Area resources;
  double breach, crowding; // its excess over the limits, and over the room
  uint32_t overrun;        // steps past the deadline
  uint32_t effort;         // of building it, in nodes
  Traits whole, *loops;    // the latter by identity
} Candidate;

Candidate *candidate_build(Arena *arena, const Flow *flow, const Graph *prepared, const Plan *plan,
                           bool meets_clock);

// The logarithm of time^weight x area, and far more for a design that breaks a constraint.
double candidate_badness(const Candidate *candidate, double weight);
