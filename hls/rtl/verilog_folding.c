// Finds the nodes that Verilator might fold to a constant, as it sees through wires where the
// builder cannot. It warns of an unsigned comparison that such a constant decides. To err towards
// "might" only costs a wordier comparison.
#include "rtl/verilog_module.h"

// What a node is made from within a cycle: operands, or a wire's conditions and values in turn.
static uint32_t input_count(const Module *module, NodeId id) {
  if (node_opcode(module->logic, id) != OP_SIGNAL)
    return graph_node(module->logic, id)->operand_count;
  const Signal *signal = netlist_signal(module->netlist, id);
  return signal->kind == SIGNAL_WIRE ? 2 * signal->assignments.count : 0;
}

static NodeId input_of(const Module *module, NodeId id, uint32_t index) {
  if (node_opcode(module->logic, id) != OP_SIGNAL)
    return source_operand(module, id, index);
  Assignment assignment = netlist_signal(module->netlist, id)->assignments.items[index / 2];
  return source_of(module, index % 2 ? assignment.value : assignment.condition);
}

static bool signal_may_fold(const Module *module, const Signal *signal) {
  if (signal->kind == SIGNAL_INPUT || signal->kind == SIGNAL_DRIVEN || signal_is_clocked(signal))
    return false;
  uint32_t values = 0, conditions = 0;
  FOR_EACH (assignment, signal->assignments) {
    values += module->nets[source_of(module, assignment->value)].may_fold;
    conditions += module->nets[source_of(module, assignment->condition)].may_fold;
  }
  return values == signal->assignments.count || conditions > (values ? 0 : 1);
}

// Whether the operand might be a constant that alone decides the result, as zero does a product's.
static bool may_absorb(const Module *module, NodeId id, uint32_t index) {
  const Graph *logic = module->logic;
  NodeId operand = source_operand(module, id, index);
  Opcode opcode = node_opcode(logic, id);
  if (!module->nets[operand].may_fold || opcode == OP_CONCAT || opcode == OP_ADD ||
      opcode == OP_SUBTRACT || opcode == OP_XOR || opcode == OP_EQUAL || opcode == OP_NOT_EQUAL)
    return false;
  return !node_is_constant(logic, operand) || node_is_value(logic, operand, 0) ||
         node_is_all_ones(logic, operand) || opcode_is_divide(opcode) ||
         (opcode_is_shift(opcode) && index == 1);
}

static bool may_fold(const Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  if (node->opcode == OP_SIGNAL)
    return signal_may_fold(module, netlist_signal(module->netlist, id));
  uint32_t folding = 0;
  for (uint32_t index = 0; index < node->operand_count; index++)
    folding += module->nets[source_operand(module, id, index)].may_fold;
  if (folding == node->operand_count)
    return true;
  if (node->opcode == OP_SELECT)
    return folding == 2;
  return node->operand_count == 2 &&
         (source_operand(module, id, 0) == source_operand(module, id, 1) ||
          may_absorb(module, id, 0) || may_absorb(module, id, 1));
}

void module_find_folding(Module *module) {
  uint32_t count = module->logic->nodes.count;
  bool *is_seen = NEW_ARRAY(module->arena, bool, count);
  uint32_t *inputs_done = NEW_ARRAY(module->arena, uint32_t, count);
  NodeVector path = {0};
  for (NodeId root = 1; root < count; root++) {
    if (is_seen[root])
      continue;
    is_seen[root] = true;
    PUSH(module->arena, &path, root);
    while (path.count) {
      NodeId id = LAST(path);
      if (inputs_done[id] == input_count(module, id)) {
        module->nets[id].may_fold = may_fold(module, id);
        path.count--;
        continue;
      }
      NodeId input = input_of(module, id, inputs_done[id]++);
      if (!is_seen[input])
        PUSH(module->arena, &path, input);
      is_seen[input] = true;
    }
  }
}
