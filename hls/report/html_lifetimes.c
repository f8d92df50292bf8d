// In which steps of a block each value waits, and in which register.
#include "report/html_data.h"
#include "report/json_values.h"
#include "support/number.h"

typedef struct {
  const Design *design;
  const VerilogIndex *index;
  const uint32_t *operation_numbers;
  json_t *rows;
} Lister;

// Without a register, the value moves along a pipeline in copies. `end` is the step after the last.
static void add_lifetime(Lister *lister, NodeId value, uint32_t held_in, uint32_t start,
                         uint32_t end) {
  const Netlist *netlist = lister->design->netlist;
  NodeId net = held_in ? netlist->provenance.registers[held_in - 1] : NO_NODE;
  const char *name = net ? lister->index->names[graph_node(netlist->logic, net)->attribute] : NULL;
  const Node *node = graph_node(lister->design->graph, value);
  uint32_t operation = lister->operation_numbers[value];
  if (start < end && (name || !held_in))
    json_array_append_new(lister->rows, json_pack("[oiiiio]", text_or_null(name), (int)node->width,
                                                  (int)start, (int)end, (int)operation,
                                                  text_or_null(operation ? NULL : node->name)));
}

static void add_value(Lister *lister, NodeId value, const BlockSchedule *block) {
  const Schedule *schedule = lister->design->schedule;
  const Binding *binding = lister->design->binding;
  bool is_parameter = node_opcode(schedule->graph, value) == OP_PARAMETER;
  uint32_t used = binding->last_use[value] + 1, held_in = binding->value_register[value];
  uint32_t end = binding->outlasts_block[value] ? block->length + 1 : used;
  if (!block->interval) {
    if (held_in)
      add_lifetime(lister, value, held_in, is_parameter ? 0 : binding->capture_step[value] + 1,
                   end);
    return;
  }
  uint32_t waits = (is_parameter ? schedule->nodes[value].carry : ready_step(schedule, value)) + 1;
  if (is_parameter)
    add_lifetime(lister, value, binding->parameter_register[value],
                 waits - MIN(waits, block->interval), waits);
  NodeId carrier = binding->carrier[value];
  if (carrier && schedule->nodes[carrier].carry < waits &&
      used <= schedule->nodes[carrier].carry + 1 + block->interval)
    add_lifetime(lister, value, binding->parameter_register[carrier], waits, used);
  else
    add_lifetime(lister, value, 0, waits, used);
  if (held_in)
    add_lifetime(lister, value, held_in, MAX(binding->capture_step[value] + 1, used), end);
}

json_t *lifetimes_json(const Report *report, const VerilogIndex *index, BlockId block,
                       const uint32_t *operation_numbers) {
  const Design *design = report->design;
  const BlockSchedule *steps = &design->schedule->blocks[block];
  Lister lister = {design, index, operation_numbers, json_array()};
  FOR_EACH (value, design->schedule->live[block])
    if (design->binding->value_register[*value])
      add_lifetime(&lister, *value, design->binding->value_register[*value], 0, steps->length);
  FOR_EACH (value, graph_block(design->graph, block)->parameters)
    add_value(&lister, *value, steps);
  FOR_EACH (value, graph_block(design->graph, block)->nodes)
    if (operation_numbers[*value])
      add_value(&lister, *value, steps);
  return lister.rows;
}
