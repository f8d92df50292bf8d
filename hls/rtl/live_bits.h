// Which bits of a netlist's values can be set, and which are read. Synthesis removes the others.
#pragma once

#include "rtl/netlist.h"
#include "tech/bit_mask.h"

// In a netlist with more nodes, every bit counts as live: following them all would take too long.
enum { MOST_NODES_FOLLOWED = 80000 };

typedef struct {
  Arena *arena;
  const Netlist *netlist;
  BitMask *ones, *read; // by node
  NodeVector pending;
} LiveBits;

// All bits of the `ends` are read.
LiveBits live_bits_find(Arena *arena, const Netlist *netlist, NodeVector ends);
