// The combinational paths of a circuit, timed as its pipes are joined one by one. Each component
// has three points: where its data, its `valid` and its `ready` arrive. A pipe that is not yet
// joined counts as a register.
#pragma once

#include "elastic/placement.h"

typedef struct Paths Paths;

// What passes along a pipe within a cycle.
typedef enum { PASS_FORWARD = 1, PASS_READY = 2, PASS_BOTH = 3 } Passage;

Paths *paths_create(const Placement *placement);

// These return whether all paths still fit the budget and no cycle is closed; if not, they change
// nothing. A buffer on the way adds its delay.
bool paths_join(Paths *paths, const Route *route, Passage passage, bool through_buffer);
// The data of a pipe that is cut leaves its buffer so long after the clock.
bool paths_start_late(Paths *paths, const Route *route, Picoseconds delay);

// To take back all that follows.
uint32_t paths_mark(const Paths *paths);
void paths_undo(Paths *paths, uint32_t mark);
