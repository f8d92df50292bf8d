#include "flow/implement.h"

#include "bind/checker.h"
#include "flow/elastic.h"
#include "flow/optimized.h"
#include "flow/routine_units.h"
#include "rtl/generate.h"
#include "schedule/path_based.h"
#include "support/number.h"

static uint32_t longest_block(const Schedule *schedule) {
  uint32_t longest = 0;
  for (BlockId block = 0; block < schedule->graph->blocks.count; block++)
    longest = MAX(longest, schedule->blocks[block].length);
  return longest;
}

// A state may run on through several basic blocks, and a deadline is for each of those.
static void form_states(const Flow *flow, const Plan *plan, Design *design) {
  Graph *basic_blocks = design->graph;
  design->schedule = schedule_paths(design->arena, design->schedule, &flow->target, plan,
                                    flow->settings->scheduling.deadline, &design->graph);
  if (basic_blocks->blocks.count == 1)
    design->longest_block = longest_block(design->schedule);
  if (flow->watcher)
    flow->watcher->see(flow->watcher->context, design->graph, "path-based");
}

static void build_by_schedule(const Flow *flow, Design *design, const Plan *plan,
                              const Target *target) {
  design->schedule = schedule_graph(design->arena, design->graph, target, plan,
                                    &flow->settings->scheduling, flow->settings->verifies);
  design->longest_block = longest_block(design->schedule);
  if (target->keeps_branches)
    form_states(flow, plan, design);
  design->latency = latency_find(design->arena, design->schedule);
  design->binding = bind_schedule(design->arena, design->schedule, target->library);
  const char *fault =
      flow->settings->verifies ? binding_find_fault(design->schedule, design->binding) : NULL;
  if (fault)
    fail_internal("in the binding, %s", fault);
  design->netlist = netlist_generate(design->schedule, design->binding, target);
}

Design flow_implement(const Flow *flow, const Graph *prepared, const Plan *plan) {
  Design design = {.arena = arena_create(), .plan = *plan, .budget = flow->target.budget};
  design.optimized = optimized_obtain(flow, prepared, plan);
  design.graph = design.optimized->graph;
  Target with_units = flow->target, *target = &with_units;
  target->routine_units = routine_units_plan(design.arena, flow, plan, design.graph);
  if (target->is_elastic)
    elastic_build(flow, &design, target);
  else
    build_by_schedule(flow, &design, plan, target);
  design.cost = netlist_cost(design.netlist, target->library, target->budget);
  for (uint32_t routine = 0; routine < prepared->routines.count; routine++)
    if (target->routine_units[routine].body)
      graph_destroy(target->routine_units[routine].body);
  return design;
}
