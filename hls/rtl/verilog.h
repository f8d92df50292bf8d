// Prints a netlist as one self-contained Verilog-2005 file.
#pragma once

#include "rtl/netlist.h"

#include <stdio.h>

// The lines that work out a node, or that assign a value to a signal. Without a value, a signal's
// are the first of its statement, or all of its RAM or instance.
typedef struct {
  NodeId node, value;
  long start, end; // offsets in the stream
} Passage;

// Where a netlist stands in its Verilog.
typedef struct {
  Arena *arena;             // set by the caller
  VECTOR(Passage) passages; // in the order of their ends
  const char **names;       // for each signal, or NULL if it is not printed
} VerilogIndex;

// The shell may be NULL. So may the index, which is of the core.
void verilog_print_file(FILE *stream, const Netlist *shell, const Netlist *core,
                        VerilogIndex *index);
