// Makes one netlist part of another.
#pragma once

#include "rtl/netlist.h"

// Returns, for each node of the part, its copy. The part's ports become wires, of which the inputs
// are still to be driven. The copy shares the part's comments and RAM contents.
NodeId *netlist_embed(Netlist *whole, const Netlist *part, const char *name);
