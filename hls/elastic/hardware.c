// The data comes first, since it needs no handshake: each part's output is a signal, and the rest
// is logic on those. Then the junctions are found, and they and the parts are laid.
#include "elastic/hardware.h"

#include "elastic/parts.h"
#include "elastic/timing.h"
#include "rtl/template_logic.h"

static bool is_part(const Layout *layout, const Component *component) {
  switch (component->kind) {
  case COMPONENT_CONSTANT:
  case COMPONENT_FORK:
  case COMPONENT_JOIN:
  case COMPONENT_SINK:
    return false;
  case COMPONENT_OPERATOR:
    return operator_timing(layout->circuit->graph, component->node, layout->allocation,
                           layout->generator.target)
        .latency;
  default:
    return true;
  }
}

// Data

static Net floating_net(Generator *generator, NodeId node) {
  const Graph *graph = generator->graph;
  if (node_is_constant(graph, node))
    return build_bits(&generator->builder, constant_bits(graph, node));
  ASSERT(node_opcode(graph, node) == OP_INPUT);
  return generator->argument_pins[graph_node(graph, node)->attribute]->of_role[PORT_INPUT];
}

Net component_operand(Layout *layout, const Component *component, uint32_t index) {
  PipeId pipe = component->inputs.items[index];
  return pipe != NO_PIPE ? layout->data[pipe]
                         : floating_net(&layout->generator, node_operand(layout->circuit->graph,
                                                                         component->node, index));
}

static Net operator_data(Layout *layout, const Component *component) {
  const Node *node = graph_node(layout->circuit->graph, component->node);
  Net operands[3] = {0};
  if (node->opcode == OP_AFTER)
    return component_operand(layout, component, 0);
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = component_operand(layout, component, index);
  return build_operation(&layout->generator, &layout->allocation->costs, component->node, operands);
}

// Of a component whose data follows from that of its inputs alone.
static Net passed_data(Layout *layout, const Component *component) {
  if (component->kind == COMPONENT_CONSTANT)
    return floating_net(&layout->generator, component->node);
  if (component->kind == COMPONENT_OPERATOR)
    return operator_data(layout, component);
  uint32_t index = component->kind == COMPONENT_STEER ? STEER_VALUE : 0;
  return layout->data[component->inputs.items[index]];
}

static Net declare_data(Layout *layout, const Component *part, uint32_t width) {
  bool is_register = part->kind == COMPONENT_BUFFER && buffer_ends_in_register(part->buffering);
  return add_signal(&layout->generator, is_register ? SIGNAL_REGISTER : SIGNAL_WIRE, PART_DATAPATH,
                    width, component_label(layout, part));
}

static void lay_data(Layout *layout, const bool *are_parts) {
  const Circuit *circuit = layout->circuit;
  Arena *arena = layout->generator.arena;
  uint32_t *missing = NEW_ARRAY(arena, uint32_t, circuit->components.count); // inputs
  bool *passes = NEW_ARRAY(arena, bool, circuit->components.count);
  IndexVector known = {0};
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    passes[id] = !are_parts[id] || circuit_component(circuit, id)->kind == COMPONENT_STEER;
    FOR_EACH (input, circuit_component(circuit, id)->inputs)
      missing[id] += passes[id] && *input != NO_PIPE;
    if (!missing[id])
      PUSH(arena, &known, id);
  }
  for (uint32_t next = 0; next < known.count; next++) {
    const Component *component = circuit_component(circuit, known.items[next]);
    layout->generator.builder.location = component->location;
    FOR_EACH (output, component->outputs) {
      const Pipe *pipe = circuit_pipe(circuit, *output);
      if (pipe->width)
        layout->data[*output] = passes[known.items[next]]
                                    ? passed_data(layout, component)
                                    : declare_data(layout, component, pipe->width);
      if (passes[pipe->target.component] && !--missing[pipe->target.component])
        PUSH(arena, &known, pipe->target.component);
    }
  }
  ASSERT(known.count == circuit->components.count);
}

// Handshakes

static void prepare_effect(Parts *parts, ComponentId id) {
  Layout *layout = &parts->layout;
  const Component *effect = circuit_component(layout->circuit, id);
  layout->turn[id] = entering_handshake(parts, first_joined_input(layout->circuit, effect));
  if (input_is_apart(layout->circuit, effect, STORED_VALUE) &&
      effect->inputs.items[STORED_VALUE] != NO_PIPE)
    layout->late_word[id] = entering_handshake(parts, effect->inputs.items[STORED_VALUE]);
  FOR_EACH (output, effect->outputs)
    layout->given[*output] = leaving_handshake(parts, *output);
}

static void lay_parts(Parts *parts, const bool *are_parts) {
  Layout *layout = &parts->layout;
  const Circuit *circuit = layout->circuit;
  Arena *arena = layout->generator.arena;
  IndexVector *teams = NEW_ARRAY(arena, IndexVector, circuit->components.count);
  for (ComponentId id = 0; id < circuit->components.count; id++)
    if (are_parts[id])
      PUSH(arena, &teams[parts->junctions.leaders[id]], id);
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    const Component *component = circuit_component(circuit, id);
    layout->generator.builder.location = component->location;
    if (!teams[id].count)
      continue;
    if (component->kind == COMPONENT_STEER)
      lay_steer(parts, component);
    else if (component->kind == COMPONENT_MERGE)
      lay_merge(parts, component);
    else if (component->kind == COMPONENT_CONTROL_MERGE)
      lay_control_merge(parts, component);
    else if (component->kind == COMPONENT_OPERATOR)
      lay_unit(parts, component);
    else if (component->kind == COMPONENT_BUFFER)
      lay_buffers(parts, teams[id]);
    else if (component_is_effect(component))
      prepare_effect(parts, id);
  }
}

static void lay_call(Parts *parts, Net may_end) {
  Layout *layout = &parts->layout;
  Generator *generator = &layout->generator;
  Handshake entry = {0}, exit = {build_bit(&generator->builder, false), NO_NODE};
  generator->builder.location = NOWHERE;
  FOR_EACH (component, layout->circuit->components)
    if (component->kind == COMPONENT_ENTRY) {
      entry = leaving_handshake(parts, component->outputs.items[0]);
    } else if (component->kind == COMPONENT_EXIT) {
      ASSERT(!exit.ready);
      exit = entering_handshake(parts, first_joined_input(layout->circuit, component));
      if (generator->result)
        drive(generator, generator->result, layout->data[component->inputs.items[0]]);
    }
  Net done = NO_NODE, idle = NO_NODE;
  lay_template(generator, "elastic_call", "call", NULL,
               (TemplatePin[]){{"start", &generator->start},
                               {"done", &done},
                               {"idle", &idle},
                               {"entry_valid", &entry.valid},
                               {"entry_ready", &entry.ready},
                               {"exit_valid", &exit.valid},
                               {"exit_ready", &exit.ready},
                               {"may_end", &may_end},
                               {0}});
  drive(generator, generator->done, done);
  drive(generator, generator->ready, done);
  drive(generator, generator->idle, idle);
}

Netlist *circuit_netlist(const Circuit *circuit, const Allocation *allocation,
                         const Target *target) {
  Arena *arena = arena_create();
  Netlist *netlist = netlist_create(circuit->graph->interface->module);
  uint32_t count = circuit->components.count;
  Parts parts = {.layout = {.generator = {.arena = arena,
                                          .graph = circuit->graph,
                                          .target = target,
                                          .netlist = netlist,
                                          .builder = {netlist->logic, ENTRY_BLOCK, NOWHERE}},
                            .circuit = circuit,
                            .allocation = allocation,
                            .data = NEW_ARRAY(arena, Net, circuit->pipes.count),
                            .given = NEW_ARRAY(arena, Handshake, circuit->pipes.count),
                            .turn = NEW_ARRAY(arena, Handshake, count),
                            .late_word = NEW_ARRAY(arena, Handshake, count)}};
  Layout *layout = &parts.layout;
  Generator *generator = &layout->generator;
  add_ports(generator);
  generator->advances = generator->clock_enable;
  bool *are_parts = NEW_ARRAY(arena, bool, count);
  for (ComponentId id = 0; id < count; id++)
    are_parts[id] = is_part(layout, circuit_component(circuit, id));
  lay_data(layout, are_parts);
  parts.junctions = junctions_find(arena, circuit, are_parts, layout->data);
  parts.links = NEW_ARRAY(arena, Handshake, parts.junctions.link_count);
  generator->builder.location = NOWHERE;
  declare_junctions(&parts);
  lay_parts(&parts, are_parts);
  lay_call(&parts, lay_effects(layout));
  FOR_EACH (junction, parts.junctions.junctions)
    lay_junction(&parts, junction);
  netlist_join_assignments(netlist);
  if (generator->advances)
    gate_netlist(generator);
  arena_destroy(arena);
  return netlist;
}
