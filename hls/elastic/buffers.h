// Puts buffers on the pipes of a circuit: to cut its combinational cycles, to meet the clock, and
// to let iterations overlap. None of them can change a result or cause a deadlock.
#pragma once

#include "elastic/circuit.h"
#include "tech/target.h"

// Keeps each path of data, valid or ready within the target's budget, where a buffer can.
void place_buffers(Circuit *circuit, const Target *target);
