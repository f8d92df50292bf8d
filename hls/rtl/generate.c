// The datapath of each block and its registers, and the order in which a netlist's parts are made.
#include "analysis/loops.h"
#include "ir/routine.h"
#include "rtl/generator.h"
#include "rtl/sum_shapes.h"
#include "support/text.h"

static const char *register_name(const Generator *generator, const Register *held) {
  const Node *first = graph_node(generator->graph, held->state ? held->state : held->first);
  Arena *arena = generator->netlist->arena;
  if (held->value_count > 1)
    return text_format(arena, "r%u", (uint32_t)(held - generator->binding->registers.items));
  if (first->opcode == OP_PARAMETER)
    return first->name ? first->name : "carried";
  return text_format(arena, "%s_r", net_name(generator, held->first));
}

static void declare_registers(Generator *generator) {
  const Graph *graph = generator->graph;
  for (uint32_t index = 0; index < generator->binding->registers.count; index++) {
    const Register *held = &generator->binding->registers.items[index];
    if (!held->value_count)
      continue;
    generator->builder.location = graph_node(graph, held->first)->location;
    Net net = generator->registers[index] = add_signal(generator, SIGNAL_REGISTER, PART_DATAPATH,
                                                       held->width, register_name(generator, held));
    if (held->state) {
      Bits reset = constant_bits(graph, node_operand(graph, held->state, 0));
      netlist_set_reset(generator->netlist, net, build_bits(&generator->builder, reset));
      netlist_signal(generator->netlist, net)->survives_reset =
          graph_node(graph, held->state)->attribute == SURVIVES_RESET;
    }
  }
}

static void write_register(Generator *generator, uint32_t held_in, Net condition, Net value) {
  netlist_assign(generator->netlist, generator->registers[held_in - 1], condition, value);
}

// Any step of a pipeline may run while it is left, so they all count as one moment.
static Net *overwrite_of(Generator *generator, uint32_t held_in, BlockId block, uint32_t step) {
  Net moment = generator->active[block][generator->schedule->blocks[block].interval ? 0 : step];
  return map_slot(generator->arena, &generator->overwrites, pair_key(held_in, moment));
}

// A register may also be a parameter of a next block. On the way there, the exit's value wins.
static void write_in_step(Generator *generator, uint32_t held_in, BlockId block, uint32_t step,
                          Net value) {
  Builder *builder = &generator->builder;
  Net condition = step_completes(generator, block, step);
  Net is_overwritten = *overwrite_of(generator, held_in, block, step);
  if (is_overwritten)
    condition = build_and(builder, condition, build_not(builder, is_overwritten));
  write_register(generator, held_in, condition, value);
}

Net build_operation(Generator *generator, const GraphCosts *costs, NodeId id, Net *operands) {
  const Node *node = graph_node(generator->graph, id);
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (graph_costs_ends_sum(costs, id, index))
      operands[index] = fence(generator->netlist->logic, operands[index]);
  generator->builder.location = node->location;
  bool is_ice40_sum = generator->target->library->family == FAMILY_ICE40 &&
                      (node->opcode == OP_ADD || node->opcode == OP_SUBTRACT);
  Net result = is_ice40_sum ? sum_below_shared_sign(&generator->builder, node->opcode, operands[0],
                                                    operands[1])
                            : build_node(&generator->builder, node->opcode, node->width,
                                         node->attribute, operands, node->operand_count);
  graph_name_node(generator->netlist->logic, result, node->name);
  return result;
}

static void build_logic(Generator *generator, NodeId id) {
  Net operands[3] = {0};
  if (generator->nets[id] || node_kind(generator->graph, id) == KIND_WIRING ||
      node_kind(generator->graph, id) == KIND_EFFECT)
    return;
  for (uint32_t index = 0; index < graph_node(generator->graph, id)->operand_count; index++)
    operands[index] = operand_net(generator, id, index);
  generator->nets[id] =
      build_operation(generator, &generator->schedule->allocation.costs, id, operands);
}

static void capture_values(Generator *generator, BlockId block, NodeVector values) {
  const Binding *binding = generator->binding;
  FOR_EACH (value, values) {
    uint32_t held_in = binding->value_register[*value], step = binding->capture_step[*value];
    if (held_in && held_in != binding->parameter_register[*value] &&
        held_in != binding->parameter_register[binding->carrier[*value]])
      write_in_step(generator, held_in, block, step, value_at(generator, *value, block, step));
  }
}

// A bypassed parameter's register keeps its first value, for when no iteration goes before.
static void carry_parameters(Generator *generator, BlockId block, NodeId jump) {
  NodeVector parameters = graph_block(generator->graph, block)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId parameter = parameters.items[position];
    uint32_t step = generator->schedule->nodes[parameter].carry,
             held_in = generator->binding->parameter_register[parameter];
    Net next = value_at(generator, node_operand(generator->graph, jump, FIRST_ARGUMENT + position),
                        block, step);
    if (generator->schedule->is_bypassed[parameter])
      drive(generator, generator->nets[parameter],
            build_select(&generator->builder, generator->active[block][step], next,
                         generator->registers[held_in - 1]));
    // Where the next iteration may come late, the register is kept up to date in any case.
    if (!generator->schedule->is_bypassed[parameter] || block == ENTRY_BLOCK ||
        generator->starved[block])
      write_in_step(generator, held_in, block, step, next);
  }
}

static void pass_arguments(Generator *generator, NodeId exit) {
  const Node *node = graph_node(generator->graph, exit);
  NodeVector parameters = graph_block(generator->graph, node->attribute)->parameters;
  Net is_taken = happens(generator, exit);
  for (uint32_t position = 0; FIRST_ARGUMENT + position < node->operand_count; position++) {
    Net value = argument_net(generator, exit, FIRST_ARGUMENT + position);
    if (position == parameters.count) {
      netlist_assign(generator->netlist, generator->result, is_taken, value);
      break;
    }
    uint32_t held_in = generator->binding->parameter_register[parameters.items[position]];
    write_register(generator, held_in, is_taken, value);
    if (generator->binding->value_register[node->operands[FIRST_ARGUMENT + position]] != held_in) {
      Net *overwrite =
          overwrite_of(generator, held_in, node->block, generator->schedule->nodes[exit].start);
      *overwrite = *overwrite ? build_or(&generator->builder, *overwrite, is_taken) : is_taken;
    }
  }
}

static void build_block(Generator *generator, BlockId id) {
  const Block *block = graph_block(generator->graph, id);
  NodeId carrying_jump =
      generator->schedule->blocks[id].interval ? block_self_jump(generator->graph, id) : NO_NODE;
  FOR_EACH (parameter, block->parameters)
    if (generator->schedule->is_bypassed[*parameter])
      generator->nets[*parameter] = add_signal(
          generator, SIGNAL_WIRE, PART_DATAPATH, node_width(generator->graph, *parameter),
          text_format(generator->netlist->arena, "%s_now", net_name(generator, *parameter)));
  FOR_EACH (node, block->nodes)
    build_logic(generator, *node);
  FOR_EACH (exit, block->exits)
    if (*exit != carrying_jump)
      pass_arguments(generator, *exit);
  capture_values(generator, id, block->parameters);
  capture_values(generator, id, block->nodes);
  if (carrying_jump)
    carry_parameters(generator, id, carrying_jump);
  if (carrying_jump && id == ENTRY_BLOCK && generator->result)
    drive(generator, generator->result,
          operand_net(generator, carrying_jump, FIRST_ARGUMENT + block->parameters.count));
}

// Every step of the body runs in every cycle, so it needs no controller.
Net build_routine_unit(Generator *design, const RoutineUnit *unit, const char *name,
                       const Net *inputs) {
  uint32_t length = unit->schedule->blocks[ENTRY_BLOCK].length;
  Net *active = NEW_ARRAY(design->arena, Net, length);
  for (uint32_t step = 0; step < length; step++)
    active[step] = build_bit(&design->builder, true);
  Generator generator = {.arena = design->arena,
                         .graph = unit->body,
                         .schedule = unit->schedule,
                         .binding = unit->binding,
                         .target = design->target,
                         .netlist = design->netlist,
                         .builder = design->builder,
                         .active = &active,
                         .advances = design->advances,
                         .nets = NEW_ARRAY(design->arena, Net, unit->body->nodes.count),
                         .inputs = inputs,
                         .unit = name};
  declare_memories(&generator);
  declare_units(&generator);
  FOR_EACH (node, graph_block(unit->body, ENTRY_BLOCK)->nodes)
    build_logic(&generator, *node);
  connect_units(&generator);
  connect_memories(&generator);
  return value_at(&generator, routine_result(unit->body), ENTRY_BLOCK, length - 1);
}

Netlist *netlist_of_routine_unit(const RoutineUnit *unit, const Target *target) {
  const Interface *interface = unit->body->interface;
  Netlist *netlist = netlist_create(interface->module);
  Generator generator = {.arena = netlist->arena,
                         .target = target,
                         .netlist = netlist,
                         .builder = {netlist->logic, ENTRY_BLOCK, NOWHERE}};
  Net inputs[MOST_ROUTINE_ARGUMENTS];
  for (uint32_t index = 0; index < interface->arguments.count; index++) {
    const Argument *argument = &interface->arguments.items[index];
    uint32_t width = argument->type.width;
    inputs[index] = add_signal(&generator, SIGNAL_REGISTER, PART_UNIT, width, argument->name);
    drive(&generator, inputs[index], netlist_add_port(netlist, argument->port, width, false));
  }
  Net result = netlist_add_port(netlist, "ap_return", interface->result.width, true);
  drive(&generator, result, build_routine_unit(&generator, unit, interface->name, inputs));
  return netlist;
}

Netlist *netlist_generate(const Schedule *schedule, const Binding *binding, const Target *target) {
  const Graph *graph = schedule->graph;
  Arena *arena = arena_create();
  Netlist *netlist = netlist_create(graph->interface->module);
  Generator generator = {.arena = arena,
                         .graph = graph,
                         .schedule = schedule,
                         .binding = binding,
                         .target = target,
                         .netlist = netlist,
                         .builder = {netlist->logic, ENTRY_BLOCK, NOWHERE},
                         .registers = NEW_ARRAY(netlist->arena, Net, binding->registers.count),
                         .nets = NEW_ARRAY(netlist->arena, Net, graph->nodes.count)};
  netlist->provenance = (Provenance){.results = generator.nets, .registers = generator.registers};
  add_ports(&generator);
  declare_states(&generator);
  declare_registers(&generator);
  declare_channels(&generator);
  declare_memories(&generator);
  declare_units(&generator);
  for (BlockId block = 0; block < graph->blocks.count; block++)
    build_block(&generator, block);
  connect_units(&generator);
  connect_memories(&generator);
  connect_outputs(&generator);
  connect_states(&generator);
  connect_channels(&generator);
  netlist_join_assignments(netlist);
  if (generator.advances)
    gate_netlist(&generator);
  arena_destroy(arena);
  return netlist;
}
