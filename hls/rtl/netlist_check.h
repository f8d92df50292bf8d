// Holds a netlist to the port protocol, to a recorded behaviour and to its predicted latency.
#pragma once

#include "ir/equivalence.h"
#include "rtl/netlist.h"
#include "schedule/latency.h"

// Any difference is an internal error.
void netlist_check(const Netlist *netlist, const Interface *interface, const Behaviour *behaviour,
                   Latency latency);
