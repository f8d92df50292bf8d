// A netlist's live logic as synthesis sees it: one graph in dependence order, in which wires and
// the choices among assignments have become gates, and the unused bits of registers are gone.
#pragma once

#include "rtl/netlist_cost.h"

// Where a path ends: at a register, a port, a RAM or an instance.
typedef struct {
  NodeId node;
  Picoseconds setup;
  Location location;
} PathEnd;

// Where a path starts, or passes through a RAM in LUTs.
typedef struct {
  NodeId node;
  NodeId address; // of such a RAM, or NO_NODE
  Picoseconds delay;
} PathStart;

typedef struct {
  NodeId output, input;
  NodeId enable; // NO_NODE where it takes its input in every cycle
  uint32_t bits; // that are neither constant nor unread
  bool has_reset;
  Location location;
} FlatRegister;

typedef struct {
  Graph *graph; // each path end and register input is the value of an `output` effect
  VECTOR(PathStart) starts;
  VECTOR(PathEnd) ends;
  VECTOR(FlatRegister) registers;
  Charges blocks;     // the RAMs, the instances, and the multiplexers that are not built
  NodeVector origins; // for each node, the netlist's that it was built for; NO_NODE for an enable
} FlatLogic;

// The caller destroys the graph, in whose arena all of this lives.
FlatLogic flatten_logic(const Netlist *netlist, const Library *library);
