// The turns and tokens of all effects, and the hardware of those that use no RAM. A family has one
// token, so at most one of its effects is valid at a time.
#include "elastic/effect.h"
#include "rtl/access_pins.h"
#include "support/text.h"

// Strobes, each with the nets that raise it.
typedef struct {
  NodeVector nets;
  VECTOR(NodeVector) causes;
  Map places; // plus one
} Strobes;

static void raise_strobe(Arena *arena, Strobes *strobes, Net strobe, Net cause) {
  uint32_t *place = map_slot(arena, &strobes->places, strobe);
  if (!*place) {
    PUSH(arena, &strobes->nets, strobe);
    PUSH(arena, &strobes->causes, (NodeVector){0});
    *place = strobes->nets.count;
  }
  PUSH(arena, &strobes->causes.items[*place - 1], cause);
}

static Net give(Layout *layout, PipeId pipe, const char *name, Buffering buffering, Net is_valid,
                Net data) {
  Handshake in = {is_valid, NO_NODE};
  Net held = lay_buffer(&layout->generator, name, buffering, &in, &layout->given[pipe], data);
  if (data)
    drive(&layout->generator, layout->data[pipe], held);
  return in.ready;
}

Net effect_give_word(Layout *layout, const Effect *load, Buffering buffering, Net is_valid,
                     Net word) {
  return give(layout, load->component->outputs.items[0], load->name, buffering, is_valid, word);
}

Net effect_fire(Layout *layout, const Effect *effect, Net may_go) {
  Builder *builder = &layout->generator.builder;
  Net is_free = build_or(builder, build_not(builder, effect->predicate), may_go);
  drive(&layout->generator, effect->fires,
        build_and(builder, build_and(builder, effect->is_valid, is_free), effect->has_room));
  return build_and(builder, effect->fires, effect->predicate);
}

// An early token is valid as soon as the load fires, which therefore may not hang on its `ready`.
static void give_token(Layout *layout, Effect *effect) {
  Generator *generator = &layout->generator;
  PipeId pipe = LAST(effect->component->outputs);
  bool is_early = !effect->timing->token_latency;
  effect->has_room = give(
      layout, pipe, text_format(generator->netlist->arena, "%s_turn", effect->name),
      is_early ? (Buffering){.slots = 1, .cuts_ready = true} : ONE_STAGE, effect->fires, NO_NODE);
  effect->is_sure =
      is_early ? effect->has_room : build_not(&generator->builder, layout->given[pipe].valid);
}

static const char *effect_name(const Generator *generator, const Node *node) {
  const Graph *graph = generator->graph;
  const char *subject = node->opcode == OP_FAIL ? NULL
                        : node->opcode == OP_OUTPUT
                            ? graph->interface->arguments.items[node->attribute].port
                            : graph_memory(graph, node->attribute)->name;
  return text_format(generator->netlist->arena, "%s_%s", subject ? subject : "ram",
                     opcode_traits[node->opcode].text);
}

static Effect begin_effect(Layout *layout, ComponentId id, const EffectTiming *timings) {
  Generator *generator = &layout->generator;
  const Component *component = circuit_component(layout->circuit, id);
  const Node *node = graph_node(generator->graph, component->node);
  generator->builder.location = component->location;
  Net always = build_bit(&generator->builder, true);
  Effect effect = {component,
                   node,
                   &timings[component->node],
                   effect_name(generator, node),
                   layout->late_word[id],
                   layout->turn[id].valid,
                   component_operand(layout, component, PREDICATE),
                   layout->turn[id].ready,
                   always,
                   always};
  if (component->outputs.count > (node->opcode == OP_LOAD))
    give_token(layout, &effect);
  return effect;
}

static void feed_pin(Layout *layout, const Effect *effect, Net pin, uint32_t operand) {
  Generator *generator = &layout->generator;
  netlist_assign(generator->netlist, pin, effect->is_valid,
                 build_resize(&generator->builder,
                              component_operand(layout, effect->component, operand),
                              node_width(generator->netlist->logic, pin), false));
}

static void lay_channel_access(Layout *layout, Effect *effect, Strobes *strobes) {
  Generator *generator = &layout->generator;
  Builder *builder = &generator->builder;
  ChannelPins pins = channel_pins(generator, effect->component->node);
  bool is_probe = node_is_probe(generator->graph, effect->component->node);
  if (effect->node->opcode == OP_LOAD) {
    Net word =
        is_probe ? build_resize(builder, pins.is_ready, effect->node->width, false) : pins.data;
    effect->has_room = build_and(builder, effect->has_room,
                                 effect_give_word(layout, effect, ONE_STAGE, effect->fires, word));
  } else {
    feed_pin(layout, effect, pins.data, STORED_VALUE);
    if (pins.address)
      feed_pin(layout, effect, pins.address, INDEX);
  }
  Net happens = effect_fire(layout, effect, is_probe ? build_bit(builder, true) : pins.is_ready);
  if (!is_probe)
    raise_strobe(generator->arena, strobes, pins.strobe, happens);
}

static void lay_output(Layout *layout, const Effect *effect, Strobes *strobes) {
  Generator *generator = &layout->generator;
  const Net *pins = generator->argument_pins[effect->node->attribute]->of_role;
  feed_pin(layout, effect, pins[PORT_OUTPUT], OUTPUT_VALUE);
  raise_strobe(generator->arena, strobes, pins[PORT_VALID],
               effect_fire(layout, effect, build_bit(&generator->builder, true)));
}

static Net lay_rams(Layout *layout, const EffectVector *of_memory) {
  Generator *generator = &layout->generator;
  uint32_t count = generator->graph->memories.count;
  uint32_t *ram_of = NEW_ARRAY(generator->arena, uint32_t, count);
  NodeVector pending = {0};
  for (MemoryId memory = 0; memory < count; memory++)
    if (of_memory[memory].count)
      PUSH(generator->arena, &pending, lay_ram_accesses(layout, of_memory[memory], ram_of));
  return build_not(&generator->builder, any_of(generator, pending));
}

Net lay_effects(Layout *layout) {
  Generator *generator = &layout->generator;
  Arena *arena = generator->arena;
  const Graph *graph = generator->graph;
  const EffectTiming *timings =
      time_effects(arena, graph, layout->circuit->order, generator->target, layout->allocation);
  EffectVector *of_memory = NEW_ARRAY(arena, EffectVector, graph->memories.count);
  Strobes strobes = {0};
  NodeVector failures = {0};
  for (ComponentId id = 0; id < layout->circuit->components.count; id++) {
    if (!component_is_effect(circuit_component(layout->circuit, id)))
      continue;
    Effect effect = begin_effect(layout, id, timings);
    if (effect.node->opcode == OP_FAIL)
      PUSH(arena, &failures, effect_fire(layout, &effect, build_bit(&generator->builder, true)));
    else if (effect.node->opcode == OP_OUTPUT)
      lay_output(layout, &effect, &strobes);
    else if (node_channel(graph, effect.component->node))
      lay_channel_access(layout, &effect, &strobes);
    else
      PUSH(arena, &of_memory[effect.node->attribute], effect);
  }
  for (uint32_t place = 0; place < strobes.nets.count; place++)
    drive(generator, strobes.nets.items[place], any_of(generator, strobes.causes.items[place]));
  if (generator->error)
    connect_error(generator, failures);
  return lay_rams(layout, of_memory);
}
