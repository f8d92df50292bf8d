// What synthesis will make of a netlist.
#pragma once

#include "rtl/netlist.h"

typedef struct {
  Area area;
  Picoseconds longest_path; // to be held against the logic budget
  Location slowest;         // where that path ends
  Map late_places;          // lasts as long as the netlist
} NetlistCost;

// Whether logic from that place in the source is on a path that overruns the budget.
bool cost_is_late_at(const NetlistCost *cost, Location place);

NetlistCost netlist_cost(const Netlist *netlist, const Library *library, Picoseconds budget);
