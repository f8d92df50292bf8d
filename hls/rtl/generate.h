// Builds the datapath and controller of a scheduled and bound graph.
#pragma once

#include "bind/binding.h"
#include "rtl/netlist.h"

Netlist *netlist_generate(const Schedule *schedule, const Binding *binding, const Target *target);
// One unit alone, to be timed.
Netlist *netlist_of_routine_unit(const RoutineUnit *unit, const Target *target);

// What the Verilog and the reports call a block and a unit.
const char *block_label(Arena *arena, const Graph *graph, BlockId id);
const char *unit_name(Arena *arena, const Schedule *schedule, const Binding *binding,
                      uint32_t number);
