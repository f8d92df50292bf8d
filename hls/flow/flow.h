// From a graph to hardware.
#pragma once

#include "flow/settings.h"
#include "rtl/netlist_cost.h"

#define UNKNOWN_CYCLES UINT64_MAX

typedef struct {
  uint64_t minimum, maximum; // cycles of a call, or UNKNOWN_CYCLES
  double likely;             // with guesses for what is unknown
} Latency;

typedef struct {
  Graph *graph; // as scheduled
  struct Schedule *schedule;
  struct Binding *binding;
  Netlist *netlist;
  NetlistCost cost;
  Latency latency;
} Design;

// Leaves the graph as it is. A constraint that cannot be met ends the program with an error.
Design synthesize(const Graph *graph, const Settings *settings);
void design_destroy(Design *design);

// The names that `dump_after` takes, in the order in which they run; NULL after the last.
const char *flow_stage_name(uint32_t index);
