// Lays the parts that hold no data, and the operators that take several cycles.
#include "elastic/parts.h"

#include "elastic/timing.h"
#include "ir/compose.h"
#include "rtl/template_logic.h"
#include "support/number.h"
#include "support/text.h"

// The handshakes on one side of a part, as its ports take them.
typedef struct {
  uint32_t count;
  Net *valid, *ready;
} Bundle;

static const char *pipe_label(const Layout *layout, PipeId id, const char *role, uint32_t number) {
  const char *name = id == NO_PIPE ? NULL : circuit_pipe(layout->circuit, id)->name;
  return text_format(layout->generator.netlist->arena, "%s%s%s%u", name ? name : "",
                     name ? "_" : "", role, number);
}

const char *component_label(const Layout *layout, const Component *component) {
  return pipe_label(layout, component->outputs.count ? component->outputs.items[0] : NO_PIPE,
                    component_kind_name(component->kind),
                    (uint32_t)(component - layout->circuit->components.items));
}

static Net add_flag(Parts *parts, const char *owner, const char *role) {
  return add_signal_of(&parts->layout.generator, owner, SIGNAL_WIRE, PART_CONTROLLER, 1, role);
}

// The link is named after the first that asks for it.
static Handshake link_handshake(Parts *parts, LinkId link, const char *owner, const char *side) {
  Arena *arena = parts->layout.generator.arena;
  Handshake *handshake = &parts->links[link];
  if (!handshake->valid)
    handshake->valid = add_flag(parts, owner, text_format(arena, "%s_valid", side));
  if (!handshake->ready)
    handshake->ready = add_flag(parts, owner, text_format(arena, "%s_ready", side));
  return *handshake;
}

static Handshake end_handshake(Parts *parts, LinkId link, PipeEnd end, const char *side) {
  const Layout *layout = &parts->layout;
  return link_handshake(
      parts, link, component_label(layout, circuit_component(layout->circuit, end.component)),
      end.index ? text_format(layout->generator.arena, "%s%u", side, end.index) : side);
}

Handshake leaving_handshake(Parts *parts, PipeId pipe) {
  return end_handshake(parts, parts->junctions.leaving[pipe],
                       circuit_pipe(parts->layout.circuit, pipe)->source, "out");
}

Handshake entering_handshake(Parts *parts, PipeId pipe) {
  return end_handshake(parts, parts->junctions.entering[pipe],
                       circuit_pipe(parts->layout.circuit, pipe)->target, "in");
}

static Bundle new_bundle(const Parts *parts, uint32_t count) {
  Arena *arena = parts->layout.generator.arena;
  return (Bundle){count, NEW_ARRAY(arena, Net, count), NEW_ARRAY(arena, Net, count)};
}

static void set_handshake(Bundle bundle, uint32_t index, Handshake handshake) {
  bundle.valid[index] = handshake.valid;
  bundle.ready[index] = handshake.ready;
}

static Bundle bundle_links(Parts *parts, IndexVector links, const char *owner, const char *side) {
  Bundle bundle = new_bundle(parts, links.count);
  for (uint32_t index = 0; index < links.count; index++)
    set_handshake(bundle, index,
                  link_handshake(parts, links.items[index], owner,
                                 text_format(parts->layout.generator.arena, "%s%u", side, index)));
  return bundle;
}

static Bundle bundle_inputs(Parts *parts, const Component *component, uint32_t first) {
  Bundle bundle = new_bundle(parts, component->inputs.count - first);
  for (uint32_t index = 0; index < bundle.count; index++)
    set_handshake(bundle, index, entering_handshake(parts, component->inputs.items[first + index]));
  return bundle;
}

static const char *junction_label(const Parts *parts, const Junction *junction, const char *role) {
  return pipe_label(&parts->layout, junction->pipe, role,
                    (uint32_t)(junction - parts->junctions.junctions.items));
}

void declare_junctions(Parts *parts) {
  Generator *generator = &parts->layout.generator;
  FOR_EACH (junction, parts->junctions.junctions) {
    Net ready = NO_NODE;
    if (!junction->outputs.count)
      ready = build_bit(&generator->builder, true);
    else if (junction->inputs.count > 1)
      ready = add_flag(parts, junction_label(parts, junction, "join"), "fires");
    FOR_EACH (link, junction->inputs)
      parts->links[*link].ready = ready;
  }
}

void lay_junction(Parts *parts, const Junction *junction) {
  Generator *generator = &parts->layout.generator;
  if (!junction->outputs.count)
    return;
  const char *join = junction_label(parts, junction, "join");
  const char *fork = junction_label(parts, junction, "fork");
  Bundle in = bundle_links(parts, junction->inputs, join, "in");
  Bundle out = bundle_links(parts, junction->outputs, fork, "out");
  Handshake middle = in.count == 1    ? (Handshake){*in.valid, *in.ready}
                     : out.count == 1 ? (Handshake){*out.valid, *out.ready}
                                      : (Handshake){NO_NODE, add_flag(parts, fork, "in_ready")};
  if (in.count > 1)
    lay_template(generator, "elastic_join", join, (InstanceParameter[]){{"INPUTS", in.count}, {0}},
                 (TemplatePin[]){{"in_valid", in.valid},
                                 {"in_ready", in.ready},
                                 {"out_valid", &middle.valid},
                                 {"out_ready", &middle.ready},
                                 {0}});
  if (out.count > 1)
    lay_template(generator, "elastic_fork", fork,
                 (InstanceParameter[]){{"OUTPUTS", out.count}, {0}},
                 (TemplatePin[]){{"in_valid", &middle.valid},
                                 {"in_ready", &middle.ready},
                                 {"out_valid", out.valid},
                                 {"out_ready", out.ready},
                                 {0}});
}

void lay_steer(Parts *parts, const Component *steer) {
  Layout *layout = &parts->layout;
  Handshake in = entering_handshake(parts, steer->inputs.items[STEER_CONDITION]);
  Handshake if_set = leaving_handshake(parts, steer->outputs.items[STEER_TRUE]);
  Handshake if_clear = leaving_handshake(parts, steer->outputs.items[STEER_FALSE]);
  lay_template(&layout->generator, "elastic_steer", component_label(layout, steer), NULL,
               (TemplatePin[]){{"condition", &layout->data[steer->inputs.items[STEER_CONDITION]]},
                               {"in_valid", &in.valid},
                               {"in_ready", &in.ready},
                               {"true_valid", &if_set.valid},
                               {"true_ready", &if_set.ready},
                               {"false_valid", &if_clear.valid},
                               {"false_ready", &if_clear.ready},
                               {0}});
}

// What a merge gave last, which it offers as a second choice that is always there.
static Net keep_last_value(Layout *layout, const Component *merge, Net is_given) {
  Generator *generator = &layout->generator;
  PipeId output = merge->outputs.items[0];
  if (!layout->data[output])
    return NO_NODE;
  Net kept = add_signal_of(generator, component_label(layout, merge), SIGNAL_REGISTER,
                           PART_DATAPATH, circuit_pipe(layout->circuit, output)->width, "kept");
  netlist_assign(generator->netlist, kept, is_given, layout->data[output]);
  return kept;
}

void lay_merge(Parts *parts, const Component *merge) {
  Layout *layout = &parts->layout;
  Generator *generator = &layout->generator;
  Builder *builder = &generator->builder;
  Handshake order = entering_handshake(parts, merge->inputs.items[MERGE_INDEX]);
  Handshake out = leaving_handshake(parts, merge->outputs.items[0]);
  Net index = layout->data[merge->inputs.items[MERGE_INDEX]];
  uint32_t count = merge->inputs.count - MERGE_FIRST_CHOICE;
  Bundle in = new_bundle(parts, MAX(count, 2U));
  Net *chosen = NEW_ARRAY(generator->arena, Net, in.count);
  Net *values = NEW_ARRAY(generator->arena, Net, in.count);
  if (count == 1) {
    index = build_immediate(builder, OP_NOT_EQUAL, index, merge->fresh_index);
    in.valid[1] = build_bit(builder, true);
    values[1] = keep_last_value(layout, merge, out.valid);
  }
  for (uint32_t choice = 0; choice < in.count; choice++)
    chosen[choice] = build_immediate(builder, OP_EQUAL, index, choice);
  for (uint32_t choice = 0; choice < count; choice++) {
    PipeId pipe = merge->inputs.items[MERGE_FIRST_CHOICE + choice];
    set_handshake(in, choice, entering_handshake(parts, pipe));
    values[choice] = layout->data[pipe];
  }
  lay_template(generator, "elastic_merge", component_label(layout, merge),
               (InstanceParameter[]){{"INPUTS", in.count}, {0}},
               (TemplatePin[]){{"chosen", chosen},
                               {"index_valid", &order.valid},
                               {"index_ready", &order.ready},
                               {"in_valid", in.valid},
                               {"in_ready", in.ready},
                               {"out_valid", &out.valid},
                               {"out_ready", &out.ready},
                               {0}});
  if (layout->data[merge->outputs.items[0]])
    drive(generator, layout->data[merge->outputs.items[0]],
          build_indexed(builder, values, in.count, index));
}

// The number of the one bit that is set.
static Net build_position(Generator *generator, const Net *bits, uint32_t count, uint32_t width) {
  Net position = NO_NODE;
  for (uint32_t place = 0; place < width; place++) {
    NodeVector causes = {0};
    for (uint32_t index = 0; index < count; index++)
      if (index >> place & 1)
        PUSH(generator->arena, &causes, bits[index]);
    Net bit = any_of(generator, causes);
    position = position ? build_concat(&generator->builder, bit, position) : bit;
  }
  return position;
}

void lay_control_merge(Parts *parts, const Component *merge) {
  Layout *layout = &parts->layout;
  Generator *generator = &layout->generator;
  Bundle in = bundle_inputs(parts, merge, 0);
  Handshake out = leaving_handshake(parts, merge->outputs.items[0]);
  Net *chosen = NEW_ARRAY(generator->arena, Net, in.count);
  lay_template(generator, "elastic_control_merge", component_label(layout, merge),
               (InstanceParameter[]){{"INPUTS", in.count}, {0}},
               (TemplatePin[]){{"in_valid", in.valid},
                               {"in_ready", in.ready},
                               {"chosen", chosen},
                               {"out_valid", &out.valid},
                               {"out_ready", &out.ready},
                               {0}});
  Net index = layout->data[LAST(merge->outputs)];
  if (index)
    drive(generator, index,
          build_position(generator, chosen, in.count, node_width(generator->builder.graph, index)));
}

void lay_unit(Parts *parts, const Component *unit) {
  Layout *layout = &parts->layout;
  Generator *generator = &layout->generator;
  const Graph *graph = generator->graph;
  const Node *node = graph_node(graph, unit->node);
  Cost cost = operator_timing(graph, unit->node, layout->allocation, generator->target);
  const char *name = pipe_label(layout, NO_PIPE, net_name(generator, unit->node),
                                (uint32_t)(unit - layout->circuit->components.items));
  Handshake in = entering_handshake(parts, first_joined_input(layout->circuit, unit));
  Handshake out = leaving_handshake(parts, unit->outputs.items[0]);
  Net starts = NO_NODE, advances = NO_NODE, inputs[UNIT_INPUTS] = {0};
  lay_template(
      generator, "elastic_unit", text_format(generator->netlist->arena, "%s_control", name),
      (InstanceParameter[]){{"LATENCY", cost.latency}, {"IS_PIPELINED", cost.occupancy <= 1}, {0}},
      (TemplatePin[]){{"in_valid", &in.valid},
                      {"in_ready", &in.ready},
                      {"out_valid", &out.valid},
                      {"out_ready", &out.ready},
                      {"starts", &starts},
                      {"advances", &advances},
                      {0}});
  for (uint32_t index = 0; index < node->operand_count; index++)
    inputs[unit_input(node->opcode, index, false)] = component_operand(layout, unit, index);
  PlainUnit plain = {name, operator_of(graph, unit->node), cost.latency, node->attribute,
                     cost.occupancy > 1 ? starts : NO_NODE};
  Generator stalling = *generator;
  stalling.advances = advances;
  uint32_t first_signal = generator->netlist->signals.count;
  uint32_t first_ram = generator->netlist->rams.count;
  drive(generator, layout->data[unit->outputs.items[0]],
        build_plain_unit(&stalling, plain, inputs));
  gate_state(&stalling, first_signal, first_ram);
}
