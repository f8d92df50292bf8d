#include "flow/units.h"

UnitClass design_unit_class(const Design *part, const Library *library, NodeId node) {
  const Graph *graph = part->graph;
  if (node_kind(graph, node) == KIND_WIRING || node_kind(graph, node) == KIND_EFFECT ||
      (part->schedule && part->schedule->nodes[node].is_control))
    return UNIT_NONE;
  return operator_class(library, operator_of(graph, node));
}

bool design_opens_unit(const Design *part, NodeId node) {
  uint32_t unit = part->binding ? part->binding->unit_of[node] : 0;
  return !unit || part->binding->units.items[unit - 1].operations.items[0] == node;
}

void design_count_units(const Design *design, const Library *library,
                        uint32_t counts[UNIT_CLASS_COUNT]) {
  DesignParts parts = design->circuit ? (DesignParts){design, 1} : design_parts(design);
  FOR_EACH (part, parts)
    FOR_EACH (block, part->graph->blocks)
      FOR_EACH (node, block->nodes)
        counts[design_unit_class(part, library, *node)] += design_opens_unit(part, *node);
}
