// Holds a netlist to the port protocol, to a recorded behaviour and to its predicted latency.
#pragma once

#include "ir/equivalence.h"
#include "rtl/netlist_interpreter.h"
#include "schedule/latency.h"

typedef struct {
  const Netlist *netlist;
  const Interface *interface;
  Latency latency;
  // Of one call. Zero asks for a quick check, which derives a limit and may leave calls out.
  uint64_t cycle_limit;
  uint32_t stall_percent; // the chance that a queue or a bus is not ready in a cycle
  // For a netlist of tasks: the cycles for which all may wait, and what to say once they have.
  uint32_t patience;
  const char *(*describe_deadlock)(Arena *arena, const void *context,
                                   const NetlistInterpreter *state);
  const void *context;
} NetlistTrial;

typedef struct {
  uint64_t total, fewest, most;
} CycleCounts;

Difference netlist_check(Arena *arena, const NetlistTrial *trial, const Behaviour *behaviour,
                         CycleCounts *cycles);
