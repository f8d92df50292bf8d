// The changes to a plan that the search tries.
#pragma once

#include "flow/candidate.h"
#include "opt/passes.h"

// Toward area: it counts for so much that even a hot loop may be slowed, or for next to nothing.
typedef enum { THRIFTY, MODERATE, LAVISH } Attitude;

// A loop of the prepared graph; for a change to the whole design, there is none.
typedef struct {
  Linearity *linearity; // of that graph
  const Loop *loop;
  Traits traits; // in the best design so far
  bool is_hot;   // it takes enough of the time to be worth more area
  Attitude attitude;
} Site;

typedef VECTOR(Site) SiteVector;

enum { MOST_COPIES = 256, MOST_LANES = 64 };

// Whether the plan leaves it a loop, with none inside.
bool site_is_innermost(Plan *plan, Site site);

// Changes the plan one notch; false if it can go no further.
typedef bool Move(Plan *plan, Site site);

// Sets what pragmas decide.
void pin_plan(const LoopForest *forest, Plan *plan);
// Replaces the plan with a moved one that keeps those pins, if the move can be made.
bool make_move(Arena *arena, Plan *plan, Move *move, Site site);

// Each ends with NULL. The first two are for loops.
extern Move *const speeding_moves[], *const trimming_moves[], *const design_moves[];
// Loops that share units, or that take equal time, gain only if they all move together.
extern Move *const joint_moves[];
// What fusion saves may only show once the loop is wider too.
extern Move *const fusing_moves[];
