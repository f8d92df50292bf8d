// Runs a netlist cycle by cycle. Whatever the netlist leaves open is noise, so hardware that relies
// on it gives a wrong answer here, even where one simulator or device would be kind to it.
#pragma once

#include "rtl/netlist.h"

typedef struct NetlistInterpreter NetlistInterpreter;

// What a RAM holds.
typedef struct {
  Ram ram;
  uint64_t *words;
  uint64_t length;
  bool is_written;  // set by each write
  uint64_t *stages; // the words in the output registers, port by port
} RamState;

// In the state after reset.
NetlistInterpreter *netlist_interpreter_create(Arena *arena, const Netlist *netlist,
                                               uint64_t noise_seed);
// One that runs only these nodes, which include all that they read.
NetlistInterpreter *netlist_interpreter_create_for(Arena *arena, const Netlist *netlist,
                                                   uint64_t noise_seed, const bool *is_live);
// Connects a RAM outside the module to its ports. The caller provides the words.
RamState *netlist_interpreter_attach(NetlistInterpreter *interpreter, Ram ram);

// The limbs of a signal: to be set for an input, and to be read once the logic has settled.
uint64_t *netlist_interpreter_value(const NetlistInterpreter *interpreter, NodeId signal);
void netlist_interpreter_scramble(NetlistInterpreter *interpreter, NodeId input);
void netlist_interpreter_settle(NetlistInterpreter *interpreter);
// The clock edge that ends a settled cycle.
void netlist_interpreter_clock(NetlistInterpreter *interpreter);

// The first rule of rtl/netlist.h or of a RAM that was broken, in words; NULL if none was.
const char *netlist_interpreter_fault(const NetlistInterpreter *interpreter);

// The cycles from a divider's operands to its results.
uint32_t divider_latency(const Instance *divider);
