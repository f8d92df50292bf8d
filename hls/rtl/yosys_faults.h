// Yosys 0.23 maps some things wrongly. These mark where the Verilog must steer it round them.
#pragma once

#include "rtl/netlist.h"

// For a finished netlist. Sets Signal.stays_in_flip_flops, Ram.slice_width and Netlist.hidden.
void netlist_avoid_yosys_faults(Netlist *netlist, const Library *library);
// The part of that for DSP blocks.
void netlist_avoid_dsp_faults(Netlist *netlist, const Library *library);
