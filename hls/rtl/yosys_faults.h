// Yosys 0.23 maps two things to xc7 wrongly. This marks where the Verilog must steer it round them.
#pragma once

#include "rtl/netlist.h"

// For a finished netlist. Sets Signal.stays_in_flip_flops and Ram.slice_width.
void netlist_avoid_yosys_faults(Netlist *netlist, const Library *library);
