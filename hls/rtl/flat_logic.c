// Copies a netlist's logic into a new graph, depth first from the places where paths end.
#include "rtl/flat_logic.h"

#include "rtl/live_bits.h"
#include "support/number.h"

// The most terms that one LUT gathers: pairs of a condition and a value, and then single signals.
enum { PAIRS_IN_LUT = 3, SIGNALS_IN_LUT = 6 };
enum { MOST_INPUTS_BUILT = 32 };

typedef struct {
  const Netlist *netlist;
  const Library *library;
  Arena *arena;
  Builder builder;
  FlatLogic flat;
  const bool *is_live;
  // By node of the netlist's logic.
  NodeId *copies;
  PathStart *drivers; // of signals, with the netlist's own node for an address
  LiveBits bits;
  bool *is_open;
  NodeVector pending;
  VECTOR(PathEnd) late_ends; // found while copying, so already in the new graph
} Flattener;

// In a large netlist, a wide multiplexer is priced from the library's table and not built. Its
// inputs are taken to come from registers, as those of a shared unit do.
static bool is_summarised(const Netlist *netlist, const Signal *signal) {
  return signal->assignments.count > MOST_INPUTS_BUILT &&
         netlist->logic->nodes.count > MOST_NODES_FOLLOWED;
}

static void add_end(Flattener *flattener, NodeId id, Picoseconds setup, Location location) {
  if (id == NO_NODE)
    return;
  PUSH(flattener->arena, &flattener->flat.ends, (PathEnd){id, setup, location});
}

static void add_block(Flattener *flattener, Charge charge) {
  PUSH(flattener->arena, &flattener->flat.blocks, charge);
}

// Of the nodes that were built since the last call.
static void note_origin(Flattener *flattener, NodeId origin) {
  while (flattener->flat.origins.count < flattener->flat.graph->nodes.count)
    PUSH(flattener->arena, &flattener->flat.origins, origin);
}

static void add_ports(Flattener *flattener) {
  Cost ram = ram_cost(flattener->library, (RamShape){.style = RAM_EXTERNAL});
  FOR_EACH (signal, flattener->netlist->signals) {
    if (!signal->is_port)
      continue;
    Cost timing = signal->is_ram_pin ? ram : (Cost){0};
    if (signal->kind == SIGNAL_INPUT)
      flattener->drivers[signal->node].delay = timing.output_delay;
    else
      add_end(flattener, signal->node, timing.input_delay, signal->location);
  }
}

static uint32_t count_constant_bits(const Graph *logic, NodeId id) {
  const Node *node = graph_node(logic, id);
  if (node->opcode == OP_CONCAT)
    return count_constant_bits(logic, node->operands[0]) +
           count_constant_bits(logic, node->operands[1]);
  if (node->opcode == OP_ZERO_EXTEND)
    return node->width - node_width(logic, node->operands[0]) +
           count_constant_bits(logic, node->operands[0]);
  return node->opcode == OP_CONSTANT ? node->width : 0;
}

// Each port of a table in LUTs is a copy of just the words that its address can reach.
static Area table_area(const Flattener *flattener, const Ram *ram) {
  const Netlist *netlist = flattener->netlist;
  Area area = {0};
  FOR_EACH (port, ram->ports) {
    const Signal *address = node_opcode(netlist->logic, port->address) == OP_SIGNAL
                                ? netlist_signal(netlist, port->address)
                                : NULL;
    uint32_t fixed = address && address->assignments.count == 1
                         ? count_constant_bits(netlist->logic, address->assignments.items[0].value)
                         : 0;
    RamShape copy = {RAM_DISTRIBUTED, ram->memory.width, MAX(ram->memory.length >> fixed, 2U),
                     .read_ports = 1};
    area = area_add(area, ram_cost(flattener->library, copy).area);
  }
  return area;
}

static void add_ram(Flattener *flattener, const Ram *ram) {
  RamShape shape = {.style = ram->style,
                    .width = ram->memory.width,
                    .length = ram->memory.length,
                    .is_in_luts = ram->is_in_luts,
                    .output_registers = ram->output_registers};
  NodeId live_output = ram_live_output(ram, flattener->is_live);
  FOR_EACH (port, ram->ports) {
    shape.shared_ports += port->read_data && port->write_data;
    shape.read_ports += port->read_data && !port->write_data;
    shape.write_ports += !port->read_data;
  }
  if (!live_output)
    return;
  Cost cost = ram_cost(flattener->library, shape);
  if (ram->style == RAM_DISTRIBUTED && !shape.write_ports && !shape.shared_ports)
    cost.area = table_area(flattener, ram);
  add_block(flattener, (Charge){live_output, false, cost.area});
  FOR_EACH (port, ram->ports) {
    NodeId pins[] = {port->enable, port->address, port->write_enable, port->write_data};
    for (uint32_t index = 0; index < COUNT_OF(pins); index++)
      add_end(flattener, pins[index], cost.input_delay, ram->memory.location);
    flattener->drivers[port->read_data] =
        cost.latency ? (PathStart){.delay = cost.output_delay}
                     : (PathStart){.address = port->address, .delay = cost.input_delay};
  }
}

static void add_instance(Flattener *flattener, const Instance *instance) {
  NodeId live_output = instance_live_output(instance, flattener->is_live);
  if (!live_output)
    return;
  add_block(flattener, (Charge){live_output, false, instance->cost.area});
  FOR_EACH (connection, instance->connections) {
    if (connection->is_output)
      flattener->drivers[connection->node].delay = instance->cost.output_delay;
    else
      add_end(flattener, connection->node, instance->cost.input_delay, instance->location);
  }
}

// Ors the terms together in groups that each fill a LUT. It overwrites them.
static NodeId build_any(Builder *builder, NodeVector terms, uint32_t group) {
  for (; terms.count > 1; group = SIGNALS_IN_LUT) {
    for (uint32_t index = 0; index < terms.count; index++) {
      NodeId *sum = &terms.items[index / group];
      *sum = index % group ? build_or(builder, *sum, terms.items[index]) : terms.items[index];
    }
    terms.count = (uint32_t)divide_up(terms.count, group);
  }
  return terms.items[0];
}

static NodeId summarise_choice(Flattener *flattener, const Signal *signal) {
  const Node *node = graph_node(flattener->netlist->logic, signal->node);
  Cost cost = multiplexer_cost(flattener->library, signal->assignments.count, node->width);
  add_block(flattener, (Charge){signal->node, true, cost.area});
  NodeId start = graph_add_node(flattener->flat.graph, node);
  PUSH(flattener->arena, &flattener->flat.starts,
       (PathStart){.node = start, .delay = cost.input_delay});
  FOR_EACH (choice, signal->assignments)
    if (node_opcode(flattener->flat.graph, flattener->copies[choice->value]) != OP_SIGNAL)
      PUSH(flattener->arena, &flattener->late_ends,
           (PathEnd){flattener->copies[choice->value], cost.input_delay, signal->location});
  return start;
}

// The value of whichever assignment is chosen, in the form that the Verilog printer gives it.
static NodeId build_choice(Flattener *flattener, const Signal *signal) {
  Builder *builder = &flattener->builder;
  const NodeId *copies = flattener->copies;
  uint32_t width = node_width(flattener->netlist->logic, signal->node);
  builder->location = signal->location;
  if (signal->assignments.count == 0)
    return build_constant(builder, width, 0);
  if (is_summarised(flattener->netlist, signal))
    return summarise_choice(flattener, signal);
  if (signal->assignments.count <= LONGEST_CHAIN) {
    NodeId value = copies[LAST(signal->assignments).value];
    for (uint32_t index = signal->assignments.count - 1; index > 0; index--) {
      Assignment choice = signal->assignments.items[index - 1];
      value = build_select(builder, copies[choice.condition], copies[choice.value], value);
    }
    return value;
  }
  NodeVector terms = {0};
  FOR_EACH (choice, signal->assignments)
    PUSH(flattener->arena, &terms,
         build_select(builder, copies[choice->condition], copies[choice->value],
                      build_constant(builder, width, 0)));
  return build_any(builder, terms, PAIRS_IN_LUT);
}

// The value with only the bits of the mask.
static NodeId build_masked(Flattener *flattener, NodeId value, BitMask mask) {
  Builder *builder = &flattener->builder;
  uint32_t width = node_width(builder->graph, value);
  if (mask == low_mask(width))
    return value;
  return build_and(builder, value, build_signed_constant(builder, width, (int64_t)mask));
}

static NodeId copy_signal(Flattener *flattener, NodeId id) {
  const Signal *signal = netlist_signal(flattener->netlist, id);
  if (signal->kind == SIGNAL_WIRE)
    return build_choice(flattener, signal);
  PathStart start = flattener->drivers[id];
  start.node = graph_add_node(flattener->flat.graph, graph_node(flattener->netlist->logic, id));
  start.address = flattener->copies[start.address];
  PUSH(flattener->arena, &flattener->flat.starts, start);
  if (signal->kind != SIGNAL_REGISTER)
    return start.node;
  // Its input is the netlist's own node until all of the logic has been copied.
  PUSH(flattener->arena, &flattener->flat.registers,
       (FlatRegister){.output = start.node, .input = id, .location = signal->location});
  return build_masked(flattener, start.node, flattener->bits.ones[id]);
}

static NodeId copy_node(Flattener *flattener, NodeId id) {
  const Graph *logic = flattener->netlist->logic;
  const Node *node = graph_node(logic, id);
  if (node->opcode == OP_CONSTANT)
    return build_bits(&flattener->builder, constant_bits(logic, id));
  if (node->opcode == OP_SIGNAL)
    return copy_signal(flattener, id);
  NodeId operands[3];
  ASSERT(node->operand_count <= COUNT_OF(operands));
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = flattener->copies[node->operands[index]];
  flattener->builder.location = node->location;
  NodeId copy = build_node(&flattener->builder, node->opcode, node->width, node->attribute,
                           operands, node->operand_count);
  if (!map_get(&flattener->netlist->hidden, id))
    return copy;
  // Nothing is packed with a result that is hidden from synthesis, nor through a move.
  Node move = {.opcode = OP_COPY,
               .width = node->width,
               .block = ENTRY_BLOCK,
               .operand_count = 1,
               .operands = &copy};
  return graph_add_node(flattener->flat.graph, &move);
}

static void require(Flattener *flattener, NodeId id) {
  if (id == NO_NODE || flattener->copies[id])
    return;
  if (flattener->is_open[id])
    fail_internal("the logic of %s has a loop", flattener->netlist->module);
  PUSH(flattener->arena, &flattener->pending, id);
}

static void require_assignments(Flattener *flattener, const Signal *signal) {
  FOR_EACH (assignment, signal->assignments) {
    if (signal->kind == SIGNAL_REGISTER || signal->assignments.count > 1)
      require(flattener, assignment->condition);
    require(flattener, assignment->value);
  }
}

static void copy_required(Flattener *flattener) {
  while (flattener->pending.count) {
    NodeId id = LAST(flattener->pending);
    if (flattener->is_open[id]) {
      flattener->pending.count--;
      if (!flattener->copies[id])
        flattener->copies[id] = copy_node(flattener, id);
      note_origin(flattener, id);
      continue;
    }
    flattener->is_open[id] = true;
    const Node *node = graph_node(flattener->netlist->logic, id);
    for (uint32_t index = 0; index < node->operand_count; index++)
      require(flattener, node->operands[index]);
    require(flattener, flattener->drivers[id].address);
    if (node->opcode == OP_SIGNAL && netlist_signal(flattener->netlist, id)->kind == SIGNAL_WIRE)
      require_assignments(flattener, netlist_signal(flattener->netlist, id));
  }
}

static void keep(Flattener *flattener, NodeId value) {
  build_output(&flattener->builder, 0, build_bit(&flattener->builder, true), value);
  note_origin(flattener, NO_NODE);
}

// The condition under which the flip-flops' own set or reset takes the place of an assignment,
// which is then taken out; or NO_NODE. The printer puts the constant that was assigned last after
// the rest.
static NodeId take_clearing(Flattener *flattener, Signal *signal) {
  uint32_t count = signal->assignments.count;
  for (uint32_t index = count; count > 1 && count <= LONGEST_CHAIN && !signal->reset && index--;) {
    Assignment clearing = signal->assignments.items[index];
    if (node_is_constant(flattener->flat.graph, flattener->copies[clearing.value])) {
      signal->assignments.items =
          arena_copy(flattener->arena, signal->assignments.items, count, sizeof clearing);
      signal->assignments.items[index] = POP(&signal->assignments);
      return flattener->copies[clearing.condition];
    }
  }
  return NO_NODE;
}

static void copy_register_input(Flattener *flattener, uint32_t index) {
  NodeId id = flattener->flat.registers.items[index].input;
  Signal signal = *netlist_signal(flattener->netlist, id);
  require_assignments(flattener, &signal);
  copy_required(flattener);
  NodeId clears = take_clearing(flattener, &signal);
  FlatRegister *flat = &flattener->flat.registers.items[index];
  BitMask bits = flattener->bits.ones[id] & flattener->bits.read[id];
  flat->bits = mask_count(bits, node_width(flattener->netlist->logic, id));
  flat->has_reset = signal.reset || clears;
  flat->input = build_choice(flattener, &signal);
  note_origin(flattener, id);
  if (!flat->has_reset && node_is_constant(flattener->flat.graph, flat->input))
    flat->bits = 0;
  keep(flattener, build_masked(flattener, flat->input, flattener->bits.read[id]));
  if (clears)
    PUSH(flattener->arena, &flattener->late_ends, (PathEnd){clears, 0, signal.location});
  NodeVector conditions = {0};
  FOR_EACH (assignment, signal.assignments)
    PUSH(flattener->arena, &conditions, flattener->copies[assignment->condition]);
  if (conditions.count == 0)
    return;
  NodeId enable = build_any(&flattener->builder, conditions, SIGNALS_IN_LUT);
  if (!node_is_constant(flattener->flat.graph, enable)) {
    flat->enable = enable;
    keep(flattener, enable);
  }
}

FlatLogic flatten_logic(const Netlist *netlist, const Library *library) {
  Graph *graph = graph_create(NULL, false);
  Arena *arena = graph->arena;
  uint32_t count = netlist->logic->nodes.count;
  Flattener flattener = {.netlist = netlist,
                         .library = library,
                         .arena = arena,
                         .builder = {graph, ENTRY_BLOCK, NOWHERE},
                         .flat.graph = graph,
                         .is_live = netlist_find_live_nodes(arena, netlist),
                         .copies = NEW_ARRAY(arena, NodeId, count),
                         .drivers = NEW_ARRAY(arena, PathStart, count),
                         .is_open = NEW_ARRAY(arena, bool, count)};
  add_ports(&flattener);
  FOR_EACH (ram, netlist->rams)
    add_ram(&flattener, ram);
  FOR_EACH (instance, netlist->instances)
    add_instance(&flattener, instance);
  flattener.drivers[NO_NODE] = (PathStart){0};
  NodeVector ends = {0};
  FOR_EACH (end, flattener.flat.ends)
    PUSH(arena, &ends, end->node);
  flattener.bits = live_bits_find(arena, netlist, ends);
  RESERVE(arena, &graph->nodes, 2 * (uint64_t)count);
  RESERVE(arena, &flattener.flat.origins, 2 * (uint64_t)count);
  FOR_EACH (end, flattener.flat.ends) {
    require(&flattener, end->node);
    copy_required(&flattener);
    end->node = flattener.copies[end->node];
    keep(&flattener, end->node);
  }
  for (uint32_t index = 0; index < flattener.flat.registers.count; index++)
    copy_register_input(&flattener, index);
  FOR_EACH (end, flattener.late_ends) {
    keep(&flattener, end->node);
    PUSH(arena, &flattener.flat.ends, *end);
  }
  return flattener.flat;
}
