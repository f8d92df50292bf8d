// The pieces of Verilog that any module around a design needs.
#pragma once

#include "rtl/netlist.h"

#include <stdio.h>

// As in `wire [7:0] name`, without the indentation or what ends it.
void print_wire_declaration(FILE *stream, const char *name, uint32_t width);
// With each port connected to the wire of its own name.
void print_design_instance(FILE *stream, const Netlist *netlist, const char *name);
