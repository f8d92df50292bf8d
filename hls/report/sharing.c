#include "report/sharing.h"

#include "report/facts.h"

static void weigh(const Report *report, NodeId node, SharingDecision *decision) {
  const Library *library = report->settings->library;
  Operator shape = operator_of(report->design->graph, node);
  const Allocation *allocation = &report->design->schedule->allocation;
  double own = shape.opcode == OP_APPLY
                   ? allocation->resources.items[allocation->of_node[node].resource].unit_cost
                   : library_weigh(library, allocation->costs.of_node[node].area);
  Area inputs = multiplexer_cost(library, 2, shape.left_width + shape.right_width).area;
  if (!decision->operations++ || own > decision->unit_area) {
    decision->unit_area = own;
    decision->multiplexer_area = library_weigh(library, inputs);
  }
}

static const char *explain(const Report *report, const SharingDecision *decision,
                           const Resource *pool) {
  if (pool && pool->directive && decision->units < decision->operations)
    return "ALLOCATION demands it";
  if (decision->units < decision->operations)
    return report->settings->unit_limits[decision->unit_class] ? "--units demands it"
           : report->settings->library->is_stepwise ? "the target's multiplexers are free"
                                                    : "a unit costs more than its multiplexers";
  if (pool)
    return "the operations are busy at the same time";
  return decision->unit_class == UNIT_ALU || decision->unit_area <= decision->multiplexer_area
             ? "multiplexers would cost more than they save"
             : "sharing does not serve the goal";
}

static void add_decisions(Arena *arena, const Report *report, SharingDecision *all, uint32_t count,
                          const Resource *pools, SharingDecisions *decisions) {
  for (SharingDecision *decision = all; decision < all + count; decision++)
    if (decision->operations > 1) {
      decision->reason = explain(report, decision, pools ? pools + (decision - all) : NULL);
      PUSH(arena, decisions, *decision);
    }
}

SharingDecisions report_sharing(Arena *arena, const Report *report) {
  if (report->design->circuit)
    return (SharingDecisions){0};
  const Allocation *allocation = &report->design->schedule->allocation;
  SharingDecision alone[UNIT_CLASS_COUNT] = {0},
                  *pools = NEW_ARRAY(arena, SharingDecision, allocation->resources.count);
  FOR_EACH (block, report->design->graph->blocks)
    FOR_EACH (node, block->nodes) {
      UnitClass kind = report_class(report, *node);
      uint32_t resource = allocation->of_node[*node].resource;
      if (kind == UNIT_NONE)
        continue;
      SharingDecision *decision = resource == NO_RESOURCE ? &alone[kind] : &pools[resource];
      decision->unit_class = kind;
      decision->name = unit_kind_name(report->design->graph, *node, kind);
      decision->units += report_opens_unit(report, *node);
      weigh(report, *node, decision);
    }
  SharingDecisions decisions = {0};
  add_decisions(arena, report, pools, allocation->resources.count, allocation->resources.items,
                &decisions);
  add_decisions(arena, report, alone, UNIT_CLASS_COUNT, NULL, &decisions);
  return decisions;
}
