// What synthesis will make of a netlist.
#pragma once

#include "rtl/netlist.h"

// A piece of the area, and the node of the netlist that it is for: NO_NODE for registers' enables.
typedef struct {
  NodeId node;
  bool is_logic; // for a signal, its multiplexer; else its flip-flops, RAM or instance
  Area area;
} Charge;

typedef VECTOR(Charge) Charges;

typedef struct {
  Area area;
  Charges charges;          // add up to that, and last as long as the netlist
  Picoseconds longest_path; // to be held against the logic budget
  Location slowest;         // where that path ends
  Map late_places;          // lasts as long as the netlist
} NetlistCost;

// Whether logic from that place in the source is on a path that overruns the budget.
bool cost_is_late_at(const NetlistCost *cost, Location place);

// What a gate of two inputs adds to a path of handshakes. Those paths are long and narrow, and
// synthesis rebuilds them so freely that an average predicts them better than packing does.
Picoseconds handshake_gate_delay(const Library *library);

NetlistCost netlist_cost(const Netlist *netlist, const Library *library, Picoseconds budget);
