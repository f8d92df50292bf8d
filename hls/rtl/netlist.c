#include "rtl/netlist.h"

#include "ir/compose.h"

Netlist *netlist_create(const char *module) {
  Graph *logic = graph_create(NULL, false);
  Netlist *netlist = NEW(logic->arena, Netlist);
  *netlist = (Netlist){.arena = logic->arena, .module = module, .logic = logic};
  Signal input = {.kind = SIGNAL_INPUT, .part = PART_INTERFACE, .is_port = true, .name = "ap_clk"};
  netlist->clock = netlist_add_signal(netlist, 1, input);
  input.name = "ap_rst";
  netlist->reset = netlist_add_signal(netlist, 1, input);
  return netlist;
}

void netlist_destroy(Netlist *netlist) { graph_destroy(netlist->logic); }

void netlist_begin_group(Netlist *netlist, const char *title) {
  PUSH(netlist->arena, &netlist->groups, (NodeGroup){title, netlist->logic->nodes.count});
}

NodeId netlist_add_signal(Netlist *netlist, uint32_t width, Signal signal) {
  Node node = {.opcode = OP_SIGNAL,
               .width = width,
               .block = NO_BLOCK,
               .attribute = netlist->signals.count,
               .location = signal.location};
  signal.node = graph_add_node(netlist->logic, &node);
  PUSH(netlist->arena, &netlist->signals, signal);
  return signal.node;
}

Signal *netlist_signal(const Netlist *netlist, NodeId node) {
  ASSERT(node_opcode(netlist->logic, node) == OP_SIGNAL);
  return &netlist->signals.items[graph_node(netlist->logic, node)->attribute];
}

// Which operand of a select a register can do without: its own value, for which it has an enable,
// or a constant, for which it has a set or reset. Zero for neither.
static uint32_t needless_arm(const Netlist *netlist, NodeId signal, NodeId value) {
  const Graph *logic = netlist->logic;
  const Signal *target = netlist_signal(netlist, signal);
  for (uint32_t arm = 1;
       arm <= 2 && target->kind == SIGNAL_REGISTER && node_opcode(logic, value) == OP_SELECT;
       arm++) {
    NodeId operand = node_operand(logic, value, arm);
    if (operand == signal || (node_is_constant(logic, operand) && !target->reset &&
                              !node_is_constant(logic, node_operand(logic, value, 3 - arm))))
      return arm;
  }
  return 0;
}

static void add_assignment(Netlist *netlist, NodeId signal, NodeId condition, NodeId value) {
  if (!node_is_value(netlist->logic, condition, 0) && value != signal)
    PUSH(netlist->arena, &netlist_signal(netlist, signal)->assignments,
         (Assignment){condition, value});
}

void netlist_assign(Netlist *netlist, NodeId signal, NodeId condition, NodeId value) {
  enum { MOST_ARMS_TAKEN = 4 };
  ASSERT(node_width(netlist->logic, signal) == node_width(netlist->logic, value));
  Builder builder = {netlist->logic, ENTRY_BLOCK, graph_node(netlist->logic, value)->location};
  for (uint32_t taken = 0, arm;
       taken < MOST_ARMS_TAKEN && (arm = needless_arm(netlist, signal, value)); taken++) {
    const NodeId *operands = graph_node(netlist->logic, value)->operands;
    NodeId takes_arm = arm == 1 ? operands[0] : build_not(&builder, operands[0]);
    add_assignment(netlist, signal, build_and(&builder, condition, takes_arm), operands[arm]);
    condition = build_and(&builder, condition, build_not(&builder, takes_arm));
    value = operands[3 - arm];
  }
  add_assignment(netlist, signal, condition, value);
}

void netlist_join_assignments(Netlist *netlist) {
  Builder builder = {netlist->logic, ENTRY_BLOCK, NOWHERE};
  Arena *scratch = arena_create();
  NodeVector *conditions = NEW_ARRAY(scratch, NodeVector, netlist->logic->nodes.count); // by value
  FOR_EACH (signal, netlist->signals) {
    uint32_t kept = 0;
    FOR_EACH (assignment, signal->assignments) {
      PUSH(scratch, &conditions[assignment->value], assignment->condition);
      if (conditions[assignment->value].count == 1)
        signal->assignments.items[kept++] = *assignment;
    }
    signal->assignments.count = kept;
    FOR_EACH (assignment, signal->assignments) {
      NodeVector *joined = &conditions[assignment->value];
      assignment->condition = build_tree(&builder, OP_OR, joined->items, joined->count);
      joined->count = 0;
    }
  }
  arena_destroy(scratch);
}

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

bool ram_is_read(const Ram *ram, const bool *is_live) {
  FOR_EACH (port, ram->ports)
    if (is_live[port->read_data])
      return true;
  return false;
}
