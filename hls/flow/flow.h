// From a graph to hardware.
#pragma once

#include "bind/binding.h"
#include "flow/settings.h"
#include "front/front.h"
#include "rtl/netlist_cost.h"
#include "rtl/verilog.h"
#include "schedule/latency.h"

#include <stdio.h>

typedef struct {
  Arena *arena;
  Plan plan;
  Picoseconds budget;          // that it was scheduled by
  Graph *graph;                // as scheduled
  struct Optimized *optimized; // the graph that the passes left, which is usually that one; or NULL
  Schedule *schedule;
  Binding *binding;
  Netlist *netlist;
  Netlist *shell;   // around that, or NULL; only `synthesize_program` builds it
  NetlistCost cost; // the area includes the shell's
  Charges shell_charges;
  Latency latency;
  uint32_t longest_block; // in steps, which is what a deadline bounds
  // Where it is joined from tasks, or NULL. Its own graph is then empty, and has no schedule.
  struct TaskDesign *tasks;
  // Of an elastic design, which has no schedule or binding; else NULL.
  const struct Circuit *circuit;
  const Allocation *allocation;
  const struct LoopPace *paces; // for each header
} Design;

// Of the program's tasks if it has any that are required or that pay, and else of its graph, which
// is left as it is. The arena must outlive the design. The design may miss a constraint; see
// flow/constraints.h.
Design synthesize_program(Arena *arena, const Program *program, const Settings *settings);
// Without a shell, and not yet fit to be printed.
Design synthesize_core(Arena *arena, const Graph *graph, const Settings *settings);
Target settings_target(const Settings *settings);
void design_destroy(Design *design);

// What has a schedule: the design's tasks, or else the design itself unless it is elastic.
typedef struct {
  const Design *items;
  uint32_t count;
} DesignParts;

DesignParts design_parts(const Design *design);

// The module whose ports the user sees.
static inline const Netlist *design_top(const Design *design) {
  return design->shell ? design->shell : design->netlist;
}
// All of TOP.v.
void design_print_verilog(FILE *stream, const Design *design);
// The same, with an index of the core.
void design_print_indexed_verilog(FILE *stream, const Design *design, VerilogIndex *index);

// Is shown the graph after each stage.
typedef struct {
  void (*see)(void *context, const Graph *graph, const char *stage);
  void *context;
} Watcher;

// Goes once more through the stages that made the design from this graph.
void design_retrace(const Design *design, const Graph *graph, const Settings *settings,
                    const Watcher *watcher);

// The names that `dump_after` takes, in the order in which they run; NULL after the last.
const char *flow_stage_name(uint32_t index);
