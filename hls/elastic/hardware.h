// Builds the netlist of a buffered circuit, with the ports that the static style has.
#pragma once

#include "elastic/circuit.h"
#include "rtl/netlist.h"
#include "schedule/allocation.h"

// The allocation is that of the circuit's graph. It says what the memories are and which dividers
// are pipelined; no unit is shared. The target has its routine units.
Netlist *circuit_netlist(const Circuit *circuit, const Allocation *allocation,
                         const Target *target);
