// The body goes through the same stages as a design does, as one block whose calls overlap.
#include "flow/routine_units.h"

#include "analysis/sources.h"
#include "ir/routine.h"
#include "rtl/generate.h"
#include "support/number.h"

static Graph *copy_body(const Graph *routine, Location location) {
  Graph *body = graph_create(routine->interface, false);
  Builder builder = {body, ENTRY_BLOCK, location};
  NodeId inputs[MOST_ROUTINE_ARGUMENTS];
  for (uint32_t index = 0; index < routine->interface->arguments.count; index++)
    inputs[index] = build_input(&builder, index);
  NodeId result = build_routine_body(&builder, routine, inputs, &(Map){0});
  build_return(&builder, build_bit(&builder, true), (NodeVector){0}, result);
  return graph_tidy(body);
}

typedef struct {
  const Schedule *schedule;
  SourceFinder finder;
  Picoseconds *times; // for each operation, when its result is there in the step in which it is
} Arrivals;

static Picoseconds arrival(Arrivals *arrivals, NodeId value, uint32_t step) {
  NodeVector sources = sources_of(&arrivals->finder, value);
  Picoseconds latest = 0;
  FOR_EACH (source, sources)
    if (ready_step(arrivals->schedule, *source) == step)
      latest = MAX(latest, arrivals->times[*source]);
  return latest;
}

// How much of the last step is gone when the result is there.
static Picoseconds result_delay(Arena *arena, const Schedule *schedule) {
  const Graph *body = schedule->graph;
  Arrivals arrivals = {schedule, source_finder_begin(arena, body),
                       NEW_ARRAY(arena, Picoseconds, body->nodes.count)};
  FOR_EACH (node, graph_block(body, ENTRY_BLOCK)->nodes) {
    const Operation *operation = &schedule->allocation.of_node[*node];
    if (node_kind(body, *node) == KIND_WIRING)
      continue;
    Picoseconds start = 0;
    for (uint32_t index = 0; index < graph_node(body, *node)->operand_count; index++) {
      Picoseconds ready =
          arrival(&arrivals, node_operand(body, *node, index), schedule->nodes[*node].start);
      start = MAX(start, ready - graph_costs_overlap(&schedule->allocation.costs, *node, index));
    }
    arrivals.times[*node] =
        operation->is_opaque ? operation->output_delay : start + operation->input_delay;
  }
  return arrival(&arrivals, routine_result(body), schedule->blocks[ENTRY_BLOCK].length - 1);
}

// The operands are registered before the body's first step.
static Cost unit_cost(Arena *arena, const Schedule *schedule, Picoseconds budget) {
  Cost cost = {.latency = schedule->blocks[ENTRY_BLOCK].length,
               .occupancy = 1,
               .output_delay = MIN(result_delay(arena, schedule), budget)};
  FOR_EACH (node, graph_block(schedule->graph, ENTRY_BLOCK)->nodes)
    cost.area = area_add(cost.area, schedule->allocation.costs.of_node[*node].area);
  return cost;
}

static RoutineUnit schedule_unit(Arena *arena, const Flow *flow, const Plan *design,
                                 const Node *use, Picoseconds budget) {
  // How many units there will be is not known yet, so where blocks are short they get none.
  Flow own = {.settings = flow->settings,
              .target = {.library = flow->target.library, .budget = budget}};
  Plan plan = {.spills_products = design->spills_products,
               .spills_memories = design->spills_memories,
               .overlaps_calls = true};
  Graph *optimized = flow_optimize(arena, &own, copy_body(use->routine, use->location), &plan);
  // A named scheduler postpones nothing, so the result leaves time for what follows it.
  Schedule *schedule =
      schedule_graph(arena, optimized, &own.target, &plan,
                     &(Scheduling){.scheduler = SCHEDULER_LIST}, flow->settings->verifies);
  const BlockSchedule *block = &schedule->blocks[ENTRY_BLOCK];
  ASSERT(block->interval == 1 || block->length == 1);
  return (RoutineUnit){unit_cost(arena, schedule, budget), optimized, schedule,
                       bind_schedule(arena, schedule, own.target.library)};
}

static Picoseconds longest_path(const RoutineUnit *unit, const Target *target) {
  Netlist *netlist = netlist_of_routine_unit(unit, target);
  Picoseconds path = netlist_cost(netlist, target->library, target->budget).longest_path;
  netlist_destroy(netlist);
  return path;
}

// A unit that misses the clock is scheduled more tightly by itself, which spares the rest of the
// design, and above all its recurrences.
static RoutineUnit plan_unit(Arena *arena, const Flow *flow, const Plan *design, const Node *use) {
  enum { MOST_CUTS = 3, PARTS = 16 };
  const Settings *settings = flow->settings;
  Picoseconds budget = flow->target.budget;
  Picoseconds allowed = library_logic_budget(settings->library, settings->clock);
  for (Picoseconds cuts = 0;; cuts++) {
    RoutineUnit unit = schedule_unit(arena, flow, design, use, budget - cuts * (budget / PARTS));
    if (settings->scheduling.is_hasty || cuts == MOST_CUTS ||
        longest_path(&unit, &flow->target) <= allowed)
      return unit;
    graph_destroy(unit.body);
  }
}

RoutineUnit *routine_units_plan(Arena *arena, const Flow *flow, const Plan *plan,
                                const Graph *graph) {
  RoutineUnit *units = NEW_ARRAY(arena, RoutineUnit, graph->routines.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes) {
      const Node *node = graph_node(graph, *id);
      if (node->opcode == OP_APPLY && !units[node->attribute].schedule)
        units[node->attribute] = plan_unit(arena, flow, plan, node);
    }
  return units;
}
