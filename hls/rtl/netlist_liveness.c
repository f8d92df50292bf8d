// Which of a netlist's logic can reach an output, or any other set of nodes.
#include "rtl/netlist.h"

typedef struct {
  Arena *arena;
  const Netlist *netlist;
  bool *is_live;
  NodeVector pending;
  NodeVector *driver_inputs; // for each signal that a RAM or instance drives
} Liveness;

static void mark(Liveness *liveness, NodeId node) {
  if (node && !liveness->is_live[node]) {
    liveness->is_live[node] = true;
    PUSH(liveness->arena, &liveness->pending, node);
  }
}

static void note_driver(Liveness *liveness, NodeVector inputs, NodeId output) {
  liveness->driver_inputs[graph_node(liveness->netlist->logic, output)->attribute] = inputs;
}

// A RAM or instance is kept whole if any of its outputs is read.
static void find_drivers(Liveness *liveness) {
  const Netlist *netlist = liveness->netlist;
  FOR_EACH (ram, netlist->rams) {
    NodeVector pins = {0};
    FOR_EACH (port, ram->ports) {
      NodeId all[] = {port->enable, port->address, port->write_enable, port->write_data,
                      port->read_data};
      for (uint32_t index = 0; index < COUNT_OF(all); index++)
        PUSH(liveness->arena, &pins, all[index]);
    }
    FOR_EACH (port, ram->ports)
      if (port->read_data)
        note_driver(liveness, pins, port->read_data);
  }
  FOR_EACH (instance, netlist->instances) {
    NodeVector pins = {0};
    FOR_EACH (connection, instance->connections)
      PUSH(liveness->arena, &pins, connection->node);
    FOR_EACH (connection, instance->connections)
      if (connection->is_output)
        note_driver(liveness, pins, connection->node);
  }
}

static void mark_sources(Liveness *liveness, NodeId id) {
  const Node *node = graph_node(liveness->netlist->logic, id);
  for (uint32_t index = 0; index < node->operand_count; index++)
    mark(liveness, node->operands[index]);
  if (node->opcode != OP_SIGNAL)
    return;
  const Signal *signal = netlist_signal(liveness->netlist, id);
  mark(liveness, signal->reset);
  FOR_EACH (assignment, signal->assignments) {
    // A wire with one value has it always.
    if (signal->kind != SIGNAL_WIRE || signal->assignments.count > 1)
      mark(liveness, assignment->condition);
    mark(liveness, assignment->value);
  }
  FOR_EACH (pin, liveness->driver_inputs[node->attribute])
    mark(liveness, *pin);
}

bool *netlist_find_sources(Arena *arena, const Netlist *netlist, NodeVector roots) {
  Liveness liveness = {arena, netlist, NEW_ARRAY(arena, bool, netlist->logic->nodes.count),
                       .driver_inputs = NEW_ARRAY(arena, NodeVector, netlist->signals.count)};
  find_drivers(&liveness);
  FOR_EACH (root, roots)
    mark(&liveness, *root);
  while (liveness.pending.count)
    mark_sources(&liveness, POP(&liveness.pending));
  return liveness.is_live;
}

static NodeVector find_outputs(Arena *arena, const Netlist *netlist) {
  NodeVector outputs = {0};
  FOR_EACH (signal, netlist->signals)
    if (signal->is_port && signal->kind != SIGNAL_INPUT)
      PUSH(arena, &outputs, signal->node);
  FOR_EACH (instance, netlist->instances)
    FOR_EACH (connection, instance->connections)
      if (instance->is_kept)
        PUSH(arena, &outputs, connection->node);
  return outputs;
}

bool *netlist_find_live_nodes(Arena *arena, const Netlist *netlist) {
  return netlist_find_sources(arena, netlist, find_outputs(arena, netlist));
}

bool *netlist_find_shown_nodes(Arena *arena, const Netlist *netlist) {
  NodeVector roots = find_outputs(arena, netlist);
  PUSH(arena, &roots, netlist->deadlock);
  return netlist_find_sources(arena, netlist, roots);
}

NodeId ram_live_output(const Ram *ram, const bool *is_live) {
  FOR_EACH_REVERSE (port, ram->ports)
    if (is_live[port->read_data])
      return port->read_data;
  return NO_NODE;
}

NodeId instance_live_output(const Instance *instance, const bool *is_live) {
  FOR_EACH_REVERSE (connection, instance->connections)
    if (connection->is_output && is_live[connection->node])
      return connection->node;
  return NO_NODE;
}
