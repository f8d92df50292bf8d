// Lays buffers: a control, and beside it the data of each pipe that it serves. The data stays in
// the design's own module, where it can become a RAM or part of a DSP block.
#include "elastic/parts.h"
#include "elastic/timing.h"
#include "ir/compose.h"
#include "rtl/template_logic.h"
#include "support/number.h"
#include "support/text.h"

typedef struct {
  Buffering buffering;
  Net loads, is_empty;
  Net back, front; // of a queue
} BufferControl;

bool buffer_ends_in_register(Buffering buffering) {
  return buffering.cuts_forward && (buffering.slots == 1 || buffering.initial);
}

static Net build_word(Builder *builder, const Net *bits, uint32_t count) {
  Net word = bits[0];
  for (uint32_t index = 1; index < count; index++)
    word = build_concat(builder, bits[index], word);
  return word;
}

static BufferControl lay_control(Generator *generator, const char *name, Buffering buffering,
                                 Handshake *in, Handshake *out) {
  bool is_queue = buffering.slots > 1;
  uint32_t index_bits = index_width(buffering.slots);
  BufferControl control = {.buffering = buffering};
  Net *back = NEW_ARRAY(generator->arena, Net, index_bits);
  Net *front = NEW_ARRAY(generator->arena, Net, index_bits);
  InstanceParameter size = is_queue
                               ? (InstanceParameter){"INDEX_BITS", index_bits}
                               : (InstanceParameter){"STARTS_FULL", buffering.initial != NO_NODE};
  lay_template(generator, is_queue ? "elastic_queue" : "elastic_slot",
               text_format(generator->netlist->arena, "%s_%s", name, is_queue ? "queue" : "slot"),
               (InstanceParameter[]){{"CUTS_FORWARD", buffering.cuts_forward},
                                     {"CUTS_READY", buffering.cuts_ready},
                                     size,
                                     {0}},
               (TemplatePin[]){{"in_valid", &in->valid},
                               {"in_ready", &in->ready},
                               {"out_valid", &out->valid},
                               {"out_ready", &out->ready},
                               {"loads", &control.loads},
                               {"is_empty", &control.is_empty},
                               {"back", back},
                               {"front", front},
                               {0}});
  if (is_queue) {
    control.back = build_word(&generator->builder, back, index_bits);
    control.front = build_word(&generator->builder, front, index_bits);
  }
  return control;
}

static Net add_like(Generator *generator, const char *name, SignalKind kind, Net model,
                    const char *role) {
  return add_signal_of(generator, name, kind, PART_DATAPATH,
                       node_width(generator->builder.graph, model), role);
}

static Net store_in_ram(Generator *generator, const char *name, const BufferControl *control,
                        Net value) {
  Netlist *netlist = generator->netlist;
  Net writes = add_like(generator, name, SIGNAL_WIRE, control->loads, "writes");
  Net first = add_like(generator, name, SIGNAL_DRIVEN, value, "first");
  drive(generator, writes, control->loads);
  Ram ram = {.memory = {.name = text_format(netlist->arena, "%s_words", name),
                        .width = node_width(netlist->logic, value),
                        .length = buffer_capacity(control->buffering.slots),
                        .location = generator->builder.location},
             .style = RAM_DISTRIBUTED};
  PUSH(netlist->arena, &ram.ports,
       (RamPort){writes, control->back, build_bit(&generator->builder, true), value, NO_NODE});
  PUSH(netlist->arena, &ram.ports, (RamPort){.address = control->front, .read_data = first});
  PUSH(netlist->arena, &netlist->rams, ram);
  return first;
}

// Returns the oldest word.
static Net store_in_queue(Generator *generator, const char *name, const BufferControl *control,
                          Net value) {
  Builder *builder = &generator->builder;
  uint32_t count = buffer_capacity(control->buffering.slots);
  if (buffer_is_in_ram(count, node_width(builder->graph, value), generator->target->library))
    return store_in_ram(generator, name, control, value);
  Net *words = NEW_ARRAY(generator->arena, Net, count);
  for (uint32_t index = 0; index < count; index++) {
    words[index] = add_like(generator, name, SIGNAL_REGISTER, value,
                            text_format(generator->arena, "word%u", index));
    Net is_at_back = build_immediate(builder, OP_EQUAL, control->back, index);
    netlist_assign(generator->netlist, words[index], build_and(builder, control->loads, is_at_back),
                   value);
  }
  return build_indexed(builder, words, count, control->front);
}

static void set_initial_value(Generator *generator, const Component *buffer, Net held) {
  const Graph *graph = generator->graph;
  Net reset = build_bits(&generator->builder, constant_bits(graph, buffer->buffering.initial));
  Signal *signal = netlist_signal(generator->netlist, held);
  signal->reset = reset;
  signal->survives_reset = buffer->node && node_opcode(graph, buffer->node) == OP_PARAMETER &&
                           graph_node(graph, buffer->node)->attribute == SURVIVES_RESET;
}

// Returns what comes out for this value going in. A slot keeps it in the register `held`.
static Net lay_data(Generator *generator, const char *name, const BufferControl *control, Net value,
                    Net held) {
  Net first = held;
  if (control->buffering.slots > 1)
    first = store_in_queue(generator, name, control, value);
  else
    netlist_assign(generator->netlist, held, control->loads, value);
  return control->buffering.cuts_forward
             ? first
             : build_select(&generator->builder, control->is_empty, value, first);
}

static Net add_slot(Generator *generator, const char *name, Buffering buffering, Net value) {
  return buffering.slots > 1 ? NO_NODE : add_like(generator, name, SIGNAL_REGISTER, value, "held");
}

Net lay_buffer(Generator *generator, const char *name, Buffering buffering, Handshake *in,
               Handshake *out, Net value) {
  ASSERT(!buffering.initial);
  BufferControl control = lay_control(generator, name, buffering, in, out);
  return value ? lay_data(generator, name, &control, value,
                          add_slot(generator, name, buffering, value))
               : NO_NODE;
}

static void lay_pipe_data(Layout *layout, const Component *buffer, const BufferControl *controls,
                          uint32_t count) {
  Generator *generator = &layout->generator;
  const char *name = component_label(layout, buffer);
  Net value = layout->data[buffer->inputs.items[0]];
  Net output = layout->data[buffer->outputs.items[0]];
  generator->builder.location = buffer->location;
  for (uint32_t index = 0; output && index < count; index++) {
    Buffering buffering = controls[index].buffering;
    Net held =
        buffer_ends_in_register(buffering) ? output : add_slot(generator, name, buffering, value);
    if (buffering.initial)
      set_initial_value(generator, buffer, held);
    value = lay_data(generator, name, &controls[index], value, held);
  }
  if (output && value != output)
    drive(generator, output, value);
}

void lay_buffers(Parts *parts, IndexVector components) {
  Layout *layout = &parts->layout;
  Generator *generator = &layout->generator;
  const Component *leader = circuit_component(layout->circuit, components.items[0]);
  const char *name = component_label(layout, leader);
  Handshake in = entering_handshake(parts, leader->inputs.items[0]);
  Handshake out = leaving_handshake(parts, leader->outputs.items[0]);
  Buffering last = leader->buffering;
  BufferControl controls[2];
  uint32_t count = 0;
  if (last.initial && last.slots > 1) {
    Buffering rest = last;
    last = buffer_take_head(&rest);
    Handshake middle = {
        NO_NODE, add_signal_of(generator, name, SIGNAL_WIRE, PART_CONTROLLER, 1, "middle_ready")};
    controls[count++] = lay_control(generator, name, rest, &in, &middle);
    in = middle;
  }
  controls[count++] = lay_control(generator, name, last, &in, &out);
  FOR_EACH (id, components)
    lay_pipe_data(layout, circuit_component(layout->circuit, *id), controls, count);
}
