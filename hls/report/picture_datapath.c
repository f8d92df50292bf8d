// The netlist at the level of a textbook, found by following data back from the outputs. A unit is
// one part whatever is inside it, wiring is left out, and all logic of one bit is the controller.
#include "report/graph_listing.h"
#include "report/picture.h"
#include "rtl/generate.h"
#include "support/number.h"
#include "support/text.h"

// A signal or an operation whose value goes into a part.
typedef struct {
  NodeId net;
  const char *label;
} Pin;

// A unit or a memory, which several signals make up.
typedef struct {
  PictureNode node;
  VECTOR(Pin) inputs;
  bool is_shared;
  uint32_t part; // once it is drawn
} Component;

typedef struct {
  Picture picture;
  const Netlist *netlist;
  const Graph *logic;
  StringMap signals;           // of the ports or of the units, by name
  Component **components;      // that drives each net, if any
  uint32_t *parts;             // that gives each net, once it is drawn
  NodeVector pending;          // nets whose parts lack their inputs
  Map is_wired;                // for two parts and a label
  VECTOR(Component *) outside; // the arrays of arguments
  Map is_shared;               // for a unit
  Map feeds_register;          // for a multiplexer
  uint32_t controller;
} Drawing;

static const Signal *as_signal(const Drawing *drawing, NodeId net) {
  return node_opcode(drawing->logic, net) == OP_SIGNAL ? netlist_signal(drawing->netlist, net)
                                                       : NULL;
}

static bool is_control(const Drawing *drawing, NodeId net) {
  const Signal *signal = as_signal(drawing, net);
  if (node_width(drawing->logic, net) > 1 || drawing->components[net])
    return false;
  return signal || node_width(drawing->logic, node_operand(drawing->logic, net, 0)) == 1;
}

static PictureNode describe_operation(const Drawing *drawing, NodeId net) {
  Arena *arena = drawing->picture.arena;
  const Node *node = graph_node(drawing->logic, net);
  if (node->opcode == OP_SELECT)
    return (PictureNode){"mux", SHAPE_MULTIPLEXER, .location = node->location};
  const char *label = statement_of_opcode(arena, node->opcode).symbol;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (node_is_constant(drawing->logic, node->operands[index])) {
      const char *constant = constant_text(arena, drawing->logic, node->operands[index]);
      label = text_format(arena, "%s %s", index ? label : constant, index ? constant : label);
    }
  return (PictureNode){label, SHAPE_OPERATOR, .location = node->location};
}

static PictureNode describe_net(const Drawing *drawing, NodeId net) {
  const Signal *signal = as_signal(drawing, net);
  if (!signal)
    return describe_operation(drawing, net);
  if (signal->kind == SIGNAL_WIRE)
    return (PictureNode){"mux", SHAPE_MULTIPLEXER, .location = signal->location};
  const char *width =
      text_format(drawing->picture.arena, "%u bits", node_width(drawing->logic, net));
  return (PictureNode){signal->name, SHAPE_REGISTER, width, .location = signal->location};
}

static uint32_t part_of(Drawing *drawing, NodeId net) {
  Component *component = drawing->components[net];
  uint32_t *part = component ? &component->part : &drawing->parts[net];
  if (*part)
    return *part;
  PUSH(drawing->picture.arena, &drawing->pending, net);
  if (is_control(drawing, net))
    return *part = drawing->controller;
  *part =
      picture_add_node(&drawing->picture, component ? component->node : describe_net(drawing, net));
  if (component && component->is_shared)
    *map_slot(drawing->picture.arena, &drawing->is_shared, *part) = true;
  return *part;
}

// Data flows down from the variables' registers through the units, and results go back up.
static EdgeStyle wire_style(const Drawing *drawing, uint32_t from, uint32_t to) {
  if (from == drawing->controller || to == drawing->controller)
    return EDGE_CONTROL;
  PictureShape source = drawing->picture.nodes.items[from - 1].shape;
  bool is_loaded = source == SHAPE_TEXT || source == SHAPE_INPUT;
  if (map_get(&drawing->feeds_register, to))
    return is_loaded ? EDGE_PLAIN : EDGE_BACK;
  return map_get(&drawing->is_shared, from) &&
                 drawing->picture.nodes.items[to - 1].shape == SHAPE_REGISTER
             ? EDGE_BACK
             : EDGE_PLAIN;
}

static void add_wire(Drawing *drawing, uint32_t from, uint32_t to, const char *label) {
  Picture *picture = &drawing->picture;
  uint64_t key = hash_combine(hash_combine(1, pair_key(from, to)), label ? *label : 0);
  if ((from != to || to != drawing->controller) &&
      !(*map_slot(picture->arena, &drawing->is_wired, key))++)
    picture_add_edge(picture,
                     (PictureEdge){from, to, label, .style = wire_style(drawing, from, to)});
}

// What a net only passes on: through a wire of one value, or the two inversions of a fence.
static NodeId origin_of(const Drawing *drawing, NodeId net) {
  const Graph *logic = drawing->logic;
  for (;;) {
    const Signal *signal = as_signal(drawing, net);
    if (signal && signal->kind == SIGNAL_WIRE && signal->assignments.count == 1 &&
        !drawing->components[net])
      net = signal->assignments.items[0].value;
    else if (node_opcode(logic, net) == OP_NOT &&
             node_opcode(logic, node_operand(logic, net, 0)) == OP_NOT)
      net = node_operand(logic, node_operand(logic, net, 0), 0);
    else
      return net;
  }
}

// Wiring is no deeper than a value has bits.
static void connect_bits(Drawing *drawing, NodeId net, uint32_t to, const char *label) {
  net = origin_of(drawing, net);
  const Node *node = graph_node(drawing->logic, net);
  if (node_kind(drawing->logic, net) == KIND_WIRING)
    for (uint32_t index = 0; index < node->operand_count; index++)
      connect_bits(drawing, node->operands[index], to, label);
  else if (node->opcode != OP_CONSTANT)
    add_wire(drawing, part_of(drawing, net), to, label);
}

static void connect_value(Drawing *drawing, NodeId net, uint32_t to, const char *label) {
  Picture *picture = &drawing->picture;
  net = origin_of(drawing, net);
  if (!node_is_constant(drawing->logic, net) || to == drawing->controller) {
    connect_bits(drawing, net, to, label);
    return;
  }
  PictureNode constant = {constant_text(picture->arena, drawing->logic, net), .shape = SHAPE_TEXT};
  add_wire(drawing, picture_add_node(picture, constant), to, label);
}

static void connect_signal(Drawing *drawing, const Signal *signal, uint32_t part) {
  if (signal->kind == SIGNAL_REGISTER && signal->assignments.count > 1 &&
      part != drawing->controller) {
    PictureNode node = {"mux", SHAPE_MULTIPLEXER, .location = signal->location};
    uint32_t multiplexer = picture_add_node(&drawing->picture, node);
    add_wire(drawing, multiplexer, part, NULL);
    part = multiplexer;
    *map_slot(drawing->picture.arena, &drawing->feeds_register, part) = true;
  }
  FOR_EACH (assignment, signal->assignments) {
    connect_value(drawing, assignment->value, part, NULL);
    connect_bits(drawing, assignment->condition, drawing->controller, NULL);
  }
}

static void connect_component(Drawing *drawing, const Component *component) {
  FOR_EACH (pin, component->inputs)
    connect_value(drawing, pin->net, component->part, pin->label);
}

static void connect_part(Drawing *drawing, NodeId net) {
  const Node *node = graph_node(drawing->logic, net);
  uint32_t part = part_of(drawing, net);
  if (drawing->components[net]) {
    connect_component(drawing, drawing->components[net]);
  } else if (node->opcode == OP_SIGNAL) {
    connect_signal(drawing, as_signal(drawing, net), part);
  } else if (node->opcode == OP_SELECT) {
    connect_bits(drawing, node->operands[0], drawing->controller, NULL);
    connect_value(drawing, node->operands[1], part, NULL);
    connect_value(drawing, node->operands[2], part, NULL);
  } else {
    for (uint32_t index = 0; index < node->operand_count; index++)
      connect_bits(drawing, node->operands[index], part, NULL);
  }
}

static Component *new_component(const Drawing *drawing, PictureNode node) {
  Component *component = NEW(drawing->picture.arena, Component);
  component->node = node;
  return component;
}

static void add_pin(const Drawing *drawing, Component *component, NodeId net, const char *label) {
  if (net && netlist_signal(drawing->netlist, net)->assignments.count)
    PUSH(drawing->picture.arena, &component->inputs, (Pin){net, label});
}

static const char *unit_functions(Arena *arena, const Graph *graph, const Unit *unit) {
  StringVector symbols = {0};
  StringMap is_listed = {0};
  FOR_EACH (id, unit->operations) {
    const Node *node = graph_node(graph, *id);
    const char *symbol = node->opcode == OP_APPLY ? node->routine->interface->name
                                                  : statement_of_opcode(arena, node->opcode).symbol;
    if (!(*string_map_slot(arena, &is_listed, symbol))++)
      PUSH(arena, &symbols, symbol);
  }
  return text_join(arena, symbols, " ");
}

static void find_unit(Drawing *drawing, const Design *design, const Unit *unit) {
  static const char *const inputs[UNIT_INPUTS] = {"a", "b", "condition"};
  Arena *arena = drawing->picture.arena;
  const char *name =
      unit_name(arena, design->schedule, design->binding, unit - design->binding->units.items + 1);
  NodeId result = string_map_get(&drawing->signals, text_format(arena, "%s_result", name));
  ASSERT(result);
  Component *component = drawing->components[result] = new_component(
      drawing, (PictureNode){name, SHAPE_UNIT, unit_functions(arena, design->graph, unit),
                             .location = as_signal(drawing, result)->location});
  component->is_shared = unit->operations.count > 1;
  for (uint32_t input = 0; input < UNIT_INPUTS; input++)
    add_pin(drawing, component,
            string_map_get(&drawing->signals, text_format(arena, "%s_%s", name, inputs[input])),
            NULL);
}

static Component *new_memory(const Drawing *drawing, const char *name, uint64_t length,
                             uint32_t width, const char *kind, Location location) {
  Arena *arena = drawing->picture.arena;
  const char *words = length ? text_format(arena, "%llu × ", (unsigned long long)length) : "";
  return new_component(drawing, (PictureNode){name ? name : "ram", SHAPE_MEMORY,
                                              text_format(arena, "%s, %s%u", kind, words, width),
                                              .location = location});
}

static void find_ram(Drawing *drawing, const Ram *ram) {
  const Memory *memory = &ram->memory;
  Component *component = new_memory(drawing, memory->name, memory->length, memory->width,
                                    memory->is_read_only ? "ROM" : "RAM", memory->location);
  FOR_EACH (port, ram->ports) {
    add_pin(drawing, component, port->address, "address");
    add_pin(drawing, component, port->write_data, "data");
    if (port->read_data)
      drawing->components[port->read_data] = component;
  }
}

// Of two with one name, the first counts: the other is inside a routine's unit.
static void index_signals(Drawing *drawing, Part part) {
  drawing->signals = (StringMap){0};
  FOR_EACH_REVERSE (signal, drawing->netlist->signals)
    if (signal->part == part)
      *string_map_slot(drawing->picture.arena, &drawing->signals, signal->name) = signal->node;
}

static void find_port(Drawing *drawing, const char *name, Location location, NodeVector *outputs) {
  NodeId net = string_map_get(&drawing->signals, name);
  const Signal *signal = netlist_signal(drawing->netlist, net);
  if (signal->kind == SIGNAL_INPUT)
    drawing->components[net] =
        new_component(drawing, (PictureNode){signal->name, SHAPE_INPUT, .location = location});
  else if (signal->assignments.count)
    PUSH(drawing->picture.arena, outputs, net);
}

// What is left are strobes, which belong to the controller.
static void find_argument(Drawing *drawing, const Argument *argument, NodeVector *outputs) {
  PortVector ports = argument_ports(drawing->picture.arena, argument);
  Component *memory = new_memory(drawing, argument->name, argument->length, argument->type.width,
                                 "outside", argument->location);
  FOR_EACH (port, ports) {
    NodeId net = string_map_get(&drawing->signals, port->name);
    if (port->role == PORT_ADDRESS || port->role == PORT_WRITE_DATA)
      add_pin(drawing, memory, net, port->role == PORT_ADDRESS ? "address" : "data");
    else if (port->role == PORT_READ_DATA)
      drawing->components[net] = memory;
    else if (port->width > 1 || port->role == PORT_INPUT || port->role == PORT_OUTPUT)
      find_port(drawing, port->name, argument->location, outputs);
  }
  if (memory->inputs.count)
    PUSH(drawing->picture.arena, &drawing->outside, memory);
}

static void draw_ends(Drawing *drawing, NodeVector outputs) {
  Picture *picture = &drawing->picture;
  FOR_EACH (memory, drawing->outside)
    (*memory)->part = picture_add_node(picture, (*memory)->node);
  FOR_EACH (memory, drawing->outside)
    connect_component(drawing, *memory);
  FOR_EACH (net, outputs) {
    PictureNode port = {as_signal(drawing, *net)->name, .shape = SHAPE_OUTPUT};
    connect_value(drawing, *net, picture_add_node(picture, port), NULL);
  }
  FOR_EACH (signal, drawing->netlist->signals)
    if (signal->part == PART_CONTROLLER)
      connect_bits(drawing, signal->node, drawing->controller, NULL);
}

Picture datapath_picture(Arena *arena, const Design *design) {
  const Netlist *netlist = design->netlist;
  const Interface *interface = design->graph->interface;
  Drawing drawing = {{.arena = arena},
                     netlist,
                     netlist->logic,
                     .components = NEW_ARRAY(arena, Component *, netlist->logic->nodes.count),
                     .parts = NEW_ARRAY(arena, uint32_t, netlist->logic->nodes.count)};
  drawing.controller = picture_add_node(
      &drawing.picture, (PictureNode){"controller", SHAPE_STATE, .location = interface->location});
  NodeVector outputs = {0};
  index_signals(&drawing, PART_INTERFACE);
  FOR_EACH (argument, interface->arguments)
    find_argument(&drawing, argument, &outputs);
  if (interface->result.width)
    find_port(&drawing, "ap_return", interface->location, &outputs);
  index_signals(&drawing, PART_UNIT);
  FOR_EACH (unit, design->binding->units)
    if (unit->operations.count && !node_is_access(design->graph, unit->operations.items[0]))
      find_unit(&drawing, design, unit);
  FOR_EACH (ram, netlist->rams)
    find_ram(&drawing, ram);
  draw_ends(&drawing, outputs);
  for (uint32_t next = 0; next < drawing.pending.count; next++)
    connect_part(&drawing, drawing.pending.items[next]);
  return drawing.picture;
}
