// What synthesis will make of a netlist.
#pragma once

#include "rtl/netlist.h"

typedef struct {
  Area area;
  Picoseconds longest_path; // to be held against the logic budget
  Location slowest;         // where that path ends
} NetlistCost;

NetlistCost netlist_cost(const Netlist *netlist, const Library *library, Picoseconds budget);
