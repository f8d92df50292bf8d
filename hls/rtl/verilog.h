// Prints a netlist as one self-contained Verilog-2005 file.
#pragma once

#include "rtl/netlist.h"

#include <stdio.h>

void verilog_print(FILE *stream, const Netlist *netlist);
