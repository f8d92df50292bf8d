// Where a value is found in a given step: on its operation's output, in its register, or in the
// chain of copies that takes it along a pipeline. Wiring is laid again on top of whichever that is.
#include "rtl/generator.h"
#include "support/text.h"

// In place of a step: once the last iteration of a pipeline has reached its last step.
#define AT_THE_END UINT32_MAX

const char *net_name(const Generator *generator, NodeId value) {
  const Node *node = graph_node(generator->graph, value);
  if (node->name)
    return node->name;
  if (node->opcode == OP_INPUT)
    return generator->graph->interface->arguments.items[node->attribute].port;
  if (node->opcode == OP_APPLY)
    return node->routine->interface->name;
  const char *memory =
      node->opcode == OP_LOAD ? graph_memory(generator->graph, node->attribute)->name : NULL;
  return memory                         ? text_format(generator->netlist->arena, "%s_word", memory)
         : node->opcode == OP_PARAMETER ? "carried"
                                        : opcode_traits[node->opcode].text;
}

static Net register_net(const Generator *generator, uint32_t held_in) {
  ASSERT(held_in);
  return generator->registers[held_in - 1];
}

// Each copy holds the value for one interval. At an interval of one it needs no enable, which lets
// synthesis fold it into a shift register, a DSP block or a RAM.
static Net pipeline_copy(Generator *generator, NodeId value, BlockId block, Net source,
                         uint32_t source_step, uint32_t step) {
  const Node *node = graph_node(generator->graph, value);
  uint32_t interval = generator->schedule->blocks[block].interval;
  uint32_t needed = (step - source_step + interval - 1) / interval, made = needed;
  while (made && !map_get(&generator->copies, pair_key(value, made)))
    made--;
  Net net = made ? map_get(&generator->copies, pair_key(value, made)) : source;
  generator->builder.location = node->location;
  for (; made < needed; made++) {
    uint32_t written = source_step + made * interval;
    Net enable =
        interval == 1 ? build_bit(&generator->builder, true) : generator->active[block][written];
    // Values that come from one unit in the same way share their copies.
    Net *copy = map_slot(generator->arena, &generator->delayed_nets, pair_key(net, enable));
    if (!*copy) {
      const char *name =
          text_format(generator->netlist->arena, "%s_s%u", net_name(generator, value), written + 1);
      *copy = add_signal(generator, SIGNAL_REGISTER, PART_DATAPATH,
                         node_width(generator->netlist->logic, net), name);
      netlist_assign(generator->netlist, *copy, enable, net);
    }
    net = *map_slot(generator->arena, &generator->copies, pair_key(value, made + 1)) = *copy;
  }
  return net;
}

static Net value_in_pipeline(Generator *generator, NodeId value, uint32_t step) {
  const Schedule *schedule = generator->schedule;
  const Binding *binding = generator->binding;
  const BlockSchedule *block = &schedule->blocks[graph_node(generator->graph, value)->block];
  if (step == AT_THE_END && binding->capture_step[value] + 1 < block->length)
    return register_net(generator, binding->value_register[value]);
  step = step == AT_THE_END ? block->length - 1 : step;
  NodeId carrier = binding->carrier[value];
  if (carrier && step > schedule->nodes[carrier].carry &&
      step <= schedule->nodes[carrier].carry + block->interval)
    return register_net(generator, binding->parameter_register[carrier]);
  bool is_registered = !generator->nets[value];
  Net source = is_registered ? register_net(generator, binding->parameter_register[value])
                             : generator->nets[value];
  uint32_t last_step = is_registered ? schedule->nodes[value].carry : ready_step(schedule, value);
  if (step <= last_step)
    return source;
  // A part of a shared unit's result is copied whole, so that its other users can share the copy.
  Node part = *graph_node(generator->netlist->logic, source);
  bool is_part = part.opcode == OP_SLICE && binding->unit_of[value];
  Net copy = pipeline_copy(generator, value, graph_node(generator->graph, value)->block,
                           is_part ? part.operands[0] : source, last_step, step);
  return is_part ? build_slice(&generator->builder, copy, part.attribute, part.width) : copy;
}

// Where calls overlap, an input is steady for one interval only.
static Net input_at(Generator *generator, NodeId input, uint32_t step) {
  uint32_t argument = graph_node(generator->graph, input)->attribute;
  Net pin = generator->inputs ? generator->inputs[argument]
                              : generator->argument_pins[argument]->of_role[PORT_INPUT];
  uint32_t interval = generator->schedule->blocks[ENTRY_BLOCK].interval;
  return interval && step >= interval
             ? pipeline_copy(generator, input, ENTRY_BLOCK, pin, interval - 1, step)
             : pin;
}

// The builder leaves no slices of other wiring, so this visits no more nodes than there are bits.
static Net lay_wiring(Generator *generator, NodeId value, BlockId block, uint32_t step) {
  const Node *node = graph_node(generator->graph, value);
  Net operands[2];
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = value_at(generator, node->operands[index], block, step);
  return build_node(&generator->builder, node->opcode, node->width, node->attribute, operands,
                    node->operand_count);
}

Net value_at(Generator *generator, NodeId value, BlockId block, uint32_t step) {
  const Graph *graph = generator->graph;
  while (node_opcode(graph, value) == OP_AFTER)
    value = node_operand(graph, value, 0);
  const Node *node = graph_node(graph, value);
  if (node->opcode == OP_CONSTANT)
    return build_bits(&generator->builder, constant_bits(graph, value));
  if (node->opcode == OP_INPUT)
    return input_at(generator, value, step);
  if (node_kind(graph, value) == KIND_WIRING)
    return lay_wiring(generator, value, block, step);
  if (node->block == block && generator->schedule->blocks[block].interval)
    return value_in_pipeline(generator, value, step);
  if (node->block == block && node->opcode != OP_PARAMETER &&
      step == ready_step(generator->schedule, value))
    return generator->nets[value];
  return register_net(generator, generator->binding->value_register[value]);
}

Net operand_net(Generator *generator, NodeId node, uint32_t index) {
  return value_at(generator, node_operand(generator->graph, node, index),
                  graph_node(generator->graph, node)->block,
                  generator->schedule->nodes[node].start);
}

Net argument_net(Generator *generator, NodeId exit, uint32_t index) {
  BlockId block = graph_node(generator->graph, exit)->block;
  if (!generator->schedule->blocks[block].interval)
    return operand_net(generator, exit, index);
  return value_at(generator, node_operand(generator->graph, exit, index), block, AT_THE_END);
}
