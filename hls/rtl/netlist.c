#include "rtl/netlist.h"

#include "ir/compose.h"
#include "support/embedded.h"
#include "support/text.h"

Netlist *netlist_create(const char *module) {
  Graph *logic = graph_create(NULL, false);
  Netlist *netlist = NEW(logic->arena, Netlist);
  *netlist = (Netlist){.arena = logic->arena, .module = module, .logic = logic};
  netlist->clock = netlist_add_port(netlist, "ap_clk", 1, false);
  netlist->reset = netlist_add_port(netlist, "ap_rst", 1, false);
  return netlist;
}

void netlist_destroy(Netlist *netlist) { graph_destroy(netlist->logic); }

void netlist_begin_group(Netlist *netlist, const char *title) {
  PUSH(netlist->arena, &netlist->groups, (NodeGroup){title, netlist->logic->nodes.count});
}

NodeId netlist_add_signal(Netlist *netlist, uint32_t width, Signal signal) {
  enum { MOST_SIGNALS = 2 * 1000 * 1000 };
  if (netlist->signals.count == MOST_SIGNALS)
    fail_at(signal.location,
            "the hardware has more than the limit of %d registers and wires\n"
            "unroll less, or keep fewer values waiting in a long pipeline",
            MOST_SIGNALS);
  Node node = {.opcode = OP_SIGNAL,
               .width = width,
               .block = NO_BLOCK,
               .attribute = netlist->signals.count,
               .location = signal.location};
  signal.node = graph_add_node(netlist->logic, &node);
  PUSH(netlist->arena, &netlist->signals, signal);
  return signal.node;
}

NodeId netlist_add_port(Netlist *netlist, const char *name, uint32_t width, bool is_output) {
  Signal port = {.kind = is_output ? SIGNAL_WIRE : SIGNAL_INPUT,
                 .part = PART_INTERFACE,
                 .is_port = true,
                 .name = name};
  return netlist_add_signal(netlist, width, port);
}

Signal *netlist_signal(const Netlist *netlist, NodeId node) {
  ASSERT(node_opcode(netlist->logic, node) == OP_SIGNAL);
  return &netlist->signals.items[graph_node(netlist->logic, node)->attribute];
}

StringMap netlist_ports(Arena *arena, const Netlist *netlist) {
  StringMap ports = {0};
  FOR_EACH (signal, netlist->signals)
    if (signal->is_port)
      *string_map_slot(arena, &ports, signal->name) = signal->node;
  return ports;
}

NodeId netlist_set_reset(Netlist *netlist, NodeId signal, NodeId constant) {
  netlist_signal(netlist, signal)->reset = constant;
  return signal;
}

const char *template_text(Arena *arena, const char *template) {
  return embedded_text(text_format(arena, "rtl_templates/%s.v", template));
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
