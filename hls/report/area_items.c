// The estimate charges each piece of area to a node of the netlist. A node belongs to the operation
// or signal that it was built for, and any other to the first such thing that reads it.
#include "report/area_items.h"

#include "report/facts.h"
#include "report/tasks.h"
#include "support/text.h"

#include <math.h>

const char *const area_group_names[AREA_GROUP_COUNT] = {
    "Function units", "Other logic", "Registers",   "Multiplexers",
    "Memories",       "Controller",  "Bus adapters"};

typedef struct {
  Arena *arena;
  const Report *report;
  const Netlist *netlist;
  const VerilogIndex *index;
  AreaItems found;
  StringMap numbers[AREA_GROUP_COUNT];
  uint32_t control, glue; // the items for conditions, and for logic of no operation
} Sorter;

static uint32_t item_named(Sorter *sorter, AreaGroup group, const char *name) {
  uint32_t *number = string_map_slot(sorter->arena, &sorter->numbers[group], name);
  if (!*number) {
    PUSH(sorter->arena, &sorter->found.items, (AreaItem){.group = group, .name = name});
    *number = sorter->found.items.count;
  }
  return *number;
}

static AreaItem *item_at(const Sorter *sorter, uint32_t number) {
  return &sorter->found.items.items[number - 1];
}

static void claim(Sorter *sorter, NodeId node, uint32_t item) {
  if (!sorter->found.item_of[node])
    sorter->found.item_of[node] = item;
}

static const char *printed_name(const Sorter *sorter, const Signal *signal) {
  const char *name = sorter->index->names[signal - sorter->netlist->signals.items];
  return name ? name : "unused";
}

static uint32_t signal_item(Sorter *sorter, const Signal *signal) {
  if (signal->owner)
    return item_named(sorter, signal->part == PART_UNIT ? AREA_UNITS : AREA_MEMORIES,
                      signal->owner);
  if (signal->part == PART_CONTROLLER)
    return item_named(sorter, AREA_CONTROLLER, "states and transitions");
  if (signal->kind != SIGNAL_REGISTER)
    return sorter->glue;
  uint32_t item = item_named(sorter, AREA_REGISTERS, printed_name(sorter, signal));
  item_at(sorter, item)->count = node_width(sorter->netlist->logic, signal->node);
  return item;
}

NodeId report_result_net(const Report *report, NodeId operation) {
  const Netlist *netlist = report->design->netlist;
  NodeId net = netlist->provenance.results[operation];
  while (net && (node_kind(netlist->logic, net) == KIND_WIRING ||
                 node_opcode(netlist->logic, net) == OP_COPY))
    net = node_operand(netlist->logic, net, graph_node(netlist->logic, net)->operand_count - 1);
  return net;
}

// Operations that have logic of their own are counted together by opcode and width.
static void claim_operation(Sorter *sorter, const Report *part, NodeId id) {
  const Design *design = part->design;
  const Node *node = graph_node(design->graph, id);
  NodeId net = report_result_net(part, id);
  if (!net)
    return;
  if (design->binding && design->binding->unit_of[id] && !node_is_access(design->graph, id)) {
    item_at(sorter, sorter->found.item_of[net])->count++;
  } else if (design->schedule && design->schedule->nodes[id].is_control) {
    claim(sorter, net, sorter->control);
  } else if (node_kind(sorter->netlist->logic, net) != KIND_LEAF) {
    uint32_t item = item_named(
        sorter, report_class(part, id) == UNIT_NONE ? AREA_LOGIC : AREA_UNITS,
        text_format(sorter->arena, "%u-bit %s",
                    node_width(design->graph, node_kind(design->graph, id) == KIND_COMPARISON
                                                  ? node->operands[0]
                                                  : id),
                    opcode_traits[node->opcode].text));
    item_at(sorter, item)->count++;
    claim(sorter, net, item);
  }
}

static void claim_assignments(Sorter *sorter, const Signal *signal) {
  uint32_t own = sorter->found.item_of[signal->node];
  FOR_EACH (assignment, signal->assignments) {
    claim(sorter, assignment->condition, sorter->control);
    claim(sorter, assignment->value,
          item_at(sorter, own)->group == AREA_REGISTERS ? sorter->glue : own);
  }
}

static void claim_nodes(Sorter *sorter) {
  const Graph *logic = sorter->netlist->logic;
  FOR_EACH (signal, sorter->netlist->signals)
    claim(sorter, signal->node, signal_item(sorter, signal));
  const Report *parts = report_placed_parts(sorter->arena, sorter->report);
  for (uint32_t part = 0; part < design_parts(sorter->report->design).count; part++)
    FOR_EACH (block, parts[part].design->graph->blocks)
      FOR_EACH (node, block->nodes)
        claim_operation(sorter, &parts[part], *node);
  FOR_EACH (signal, sorter->netlist->signals)
    claim_assignments(sorter, signal);
  for (NodeId id = logic->nodes.count - 1; id != NO_NODE; id--)
    for (uint32_t index = 0; index < graph_node(logic, id)->operand_count; index++)
      claim(sorter, node_operand(logic, id, index), sorter->found.item_of[id]);
}

static uint32_t charged_item(Sorter *sorter, const Charge *charge) {
  if (charge->is_logic && charge->node &&
      node_opcode(sorter->netlist->logic, charge->node) == OP_SIGNAL) {
    const Signal *signal = netlist_signal(sorter->netlist, charge->node);
    if (signal->part != PART_CONTROLLER && signal->assignments.count > 1) {
      uint32_t item = item_named(sorter, AREA_MULTIPLEXERS, printed_name(sorter, signal));
      item_at(sorter, item)->count = signal->assignments.count;
      return item;
    }
  }
  uint32_t item = charge->node ? sorter->found.item_of[charge->node] : 0;
  return item ? item : sorter->control;
}

static void add_to_item(Sorter *sorter, uint32_t number, Area area) {
  item_at(sorter, number)->area = area_add(item_at(sorter, number)->area, area);
}

static void add_adapters(Sorter *sorter) {
  const Design *design = sorter->report->design;
  Map items = {0}; // by the instances' outputs
  FOR_EACH (instance, design->shell->instances)
    FOR_EACH (connection, instance->connections)
      if (connection->is_output)
        *map_slot(sorter->arena, &items, connection->node) =
            item_named(sorter, AREA_ADAPTERS, instance->name);
  uint32_t rest = item_named(sorter, AREA_ADAPTERS, "registers and logic around them");
  FOR_EACH (charge, design->shell_charges) {
    uint32_t item = map_get(&items, charge->node);
    add_to_item(sorter, item ? item : rest, charge->area);
  }
}

// Each item passes on what rounding took from it, and the largest takes what is left at the end.
static void round_items(Sorter *sorter, uint32_t resource) {
  Area total = sorter->report->design->cost.area;
  double exact = 0, given = 0, *largest = area_part(&item_at(sorter, 1)->area, resource);
  FOR_EACH (item, sorter->found.items) {
    double *part = area_part(&item->area, resource);
    exact += *part;
    *part = round(exact) - given;
    given += *part;
    largest = *part > *largest ? part : largest;
  }
  *largest += round(*area_part(&total, resource)) - given;
}

AreaItems report_area_items(Arena *arena, const Report *report, const VerilogIndex *index) {
  const Netlist *netlist = report->design->netlist;
  Sorter sorter = {arena, report, netlist, index,
                   .found.item_of = NEW_ARRAY(arena, uint32_t, netlist->logic->nodes.count)};
  sorter.control = item_named(&sorter, AREA_CONTROLLER, "enables and selects");
  sorter.glue = item_named(&sorter, AREA_LOGIC, "at ports and registers");
  claim_nodes(&sorter);
  FOR_EACH (charge, report->design->cost.charges)
    add_to_item(&sorter, charged_item(&sorter, charge), charge->area);
  if (report->design->shell)
    add_adapters(&sorter);
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++)
    round_items(&sorter, resource);
  return sorter.found;
}
