// A call may end while tokens that nothing needs are still on their way to sinks, and its scalar
// arguments then change. All the steers and merges of a branch must see one condition even so.
#pragma once

#include "elastic/circuit.h"

// Puts a slot behind each condition that is made from a scalar argument.
void circuit_hold_conditions(Circuit *circuit);
