// Prices the flattened logic with the model that the scheduler uses, decides what each register
// becomes (flip-flops, part of a DSP block, or part of a shift register), and times every path.
#include "rtl/netlist_cost.h"

#include "rtl/flat_logic.h"
#include "support/number.h"
#include "tech/table.h"

typedef struct {
  const Library *library;
  Arena *lasting; // the netlist's
  FlatLogic flat;
  GraphCosts costs;
  // By node of the flat logic.
  uint32_t *uses, *block_uses; // the latter as a factor of a DSP block
  const FlatRegister **registers;
  bool *is_handshake;
  int64_t *finish;
  int64_t *longest; // of the paths through it
  NetlistCost total;
} Estimator;

static bool is_block_product(const Estimator *estimator, NodeId node) {
  return opcode_is_multiply(node_opcode(estimator->flat.graph, node)) &&
         estimator->costs.of_node[node].area.dsp > 0;
}

static void count_uses(Estimator *estimator) {
  const Graph *graph = estimator->flat.graph;
  for (NodeId id = graph->nodes.count - 1; id != NO_NODE; id--) {
    const Node *node = graph_node(graph, id);
    if (estimator->uses[id] == 0 && node->opcode != OP_OUTPUT)
      continue;
    bool feeds_block =
        is_block_product(estimator, id) ||
        (node_kind(graph, id) == KIND_WIRING && estimator->block_uses[id] == estimator->uses[id]);
    for (uint32_t index = 0; index < node->operand_count; index++) {
      estimator->uses[node->operands[index]]++;
      estimator->block_uses[node->operands[index]] += feeds_block;
    }
  }
}

static void add_charge(Estimator *estimator, Charge charge) {
  Charges *charges = &estimator->total.charges;
  estimator->total.area = area_add(estimator->total.area, charge.area);
  if (charges->count && LAST(*charges).node == charge.node &&
      LAST(*charges).is_logic == charge.is_logic)
    LAST(*charges).area = area_add(LAST(*charges).area, charge.area);
  else
    PUSH(estimator->lasting, charges, charge);
}

static void add_area(Estimator *estimator, NodeId flat_node, bool is_logic, Area area) {
  if (area.lut != 0 || area.ff != 0 || area.dsp != 0 || area.bram != 0)
    add_charge(estimator, (Charge){estimator->flat.origins.items[flat_node], is_logic, area});
}

// The register before this one in a chain that can be a shift register, or NULL.
static const FlatRegister *earlier_in_chain(const Estimator *estimator, const FlatRegister *flat) {
  const FlatRegister *earlier = estimator->registers[flat->input];
  return earlier && earlier != flat && estimator->uses[flat->input] == 1 &&
                 earlier->enable == flat->enable && !earlier->has_reset && !flat->has_reset
             ? earlier
             : NULL;
}

// A sum that a DSP block's own adder makes, and that only a register reads.
static bool is_block_sum(const Estimator *estimator, NodeId id) {
  const Graph *graph = estimator->flat.graph;
  return node_opcode(graph, id) == OP_ADD && estimator->uses[id] == 1 &&
         graph_costs_adds_in_block(&estimator->costs, id);
}

// Prices the chain that ends in this register.
static void price_chain(Estimator *estimator, const FlatRegister *last) {
  const Library *library = estimator->library;
  uint32_t length = 1;
  const FlatRegister *first = last;
  for (; earlier_in_chain(estimator, first); length++)
    first = earlier_in_chain(estimator, first);
  if (table_exists(library, TABLE_MUL_REGISTER) &&
      estimator->block_uses[last->output] == estimator->uses[last->output] && !last->has_reset)
    length -= MIN(length, 2); // A DSP block has two registers on each factor.
  if (length && !first->has_reset && table_exists(library, TABLE_MUL_REGISTER) &&
      is_block_product(estimator, first->input) && estimator->uses[first->input] == 1 &&
      estimator->costs.of_node[first->input].area.dsp == 1) {
    if (length == 1) // It takes the first register in the middle, and the second at its end.
      estimator->finish[last->output] = table_read(library, TABLE_MUL_REGISTER, 0).output_delay;
    length -= MIN(length, 2);
  }
  length -= length && is_block_sum(estimator, first->input); // the block's accumulator
  const RowVector *shifters = table_rows(library, TABLE_SHIFT_REGISTER);
  // A chain with an enable stays in flip-flops; see yosys_faults.c.
  if (shifters->count && !last->enable && length >= shifters->items[0].keys.of[0]) {
    Cost shifter = table_read(library, TABLE_SHIFT_REGISTER, length);
    add_area(estimator, last->output, false, area_scale(shifter.area, last->bits));
    estimator->finish[last->output] = shifter.output_delay;
  } else {
    add_area(estimator, last->output, false, register_area(library, length * last->bits));
  }
}

static void price_registers(Estimator *estimator) {
  const Graph *graph = estimator->flat.graph;
  bool *is_continued = NEW_ARRAY(graph->arena, bool, graph->nodes.count);
  FOR_EACH (flat, estimator->flat.registers)
    estimator->registers[flat->output] = flat;
  FOR_EACH (flat, estimator->flat.registers)
    is_continued[flat->input] |= earlier_in_chain(estimator, flat) != NULL;
  // Synthesis keeps one of the registers that have the same input and enable.
  Map seen = {0};
  FOR_EACH (flat, estimator->flat.registers) {
    uint32_t *twin = map_slot(graph->arena, &seen, pair_key(flat->input, flat->enable));
    if (!is_continued[flat->output] && (flat->has_reset || !*twin))
      price_chain(estimator, flat);
    *twin = !flat->has_reset;
  }
}

Picoseconds handshake_gate_delay(const Library *library) {
  uint32_t inputs = LAST(*table_rows(library, TABLE_LUT)).keys.of[0];
  return logic_cost(library, inputs, 1).input_delay / (Picoseconds)(MAX(inputs, 2U) - 1);
}

// They are the gates of one bit that follow from the state of a controller.
static void time_handshakes(Estimator *estimator, const Netlist *netlist) {
  const Graph *graph = estimator->flat.graph;
  Picoseconds gate = handshake_gate_delay(estimator->library);
  for (NodeId id = 1; id < graph->nodes.count; id++) {
    const Node *node = graph_node(graph, id);
    bool *is_handshake = &estimator->is_handshake[id];
    if (node->opcode == OP_SIGNAL)
      *is_handshake = netlist->signals.items[node->attribute].part == PART_CONTROLLER;
    if (node->width != 1 || node_kind(graph, id) != KIND_LOGIC)
      continue;
    for (uint32_t index = 0; index < node->operand_count; index++)
      *is_handshake |= estimator->is_handshake[node->operands[index]];
    if (*is_handshake)
      estimator->costs.of_node[id].input_delay = gate * (Picoseconds)(node->operand_count - 1);
  }
}

// When an operand arrives, less what the node saves by taking it in.
static int64_t arrival(const Estimator *estimator, NodeId id, uint32_t index) {
  NodeId operand = node_operand(estimator->flat.graph, id, index);
  bool is_averaged = estimator->is_handshake[id] || estimator->is_handshake[operand];
  return estimator->finish[operand] -
         (is_averaged ? 0 : graph_costs_overlap(&estimator->costs, id, index));
}

// The starts are in the order of their nodes.
static void price_logic(Estimator *estimator) {
  const Graph *graph = estimator->flat.graph;
  int64_t *finish = estimator->finish;
  uint32_t next_start = 0;
  for (NodeId id = 1; id < graph->nodes.count; id++) {
    const Node *node = graph_node(graph, id);
    if (node->opcode == OP_SIGNAL) {
      PathStart start = estimator->flat.starts.items[next_start++];
      finish[id] += finish[start.address] + start.delay;
    } else if (estimator->uses[id]) {
      for (uint32_t index = 0; index < node->operand_count; index++)
        finish[id] = MAX(finish[id], arrival(estimator, id, index));
      finish[id] += estimator->costs.of_node[id].input_delay;
      add_area(estimator, id, true, estimator->costs.of_node[id].area);
    }
  }
}

static void end_path(Estimator *estimator, PathEnd end) {
  int64_t length = estimator->finish[end.node] + end.setup;
  estimator->longest[end.node] = MAX(estimator->longest[end.node], length);
  if (length <= estimator->total.longest_path)
    return;
  Location source = graph_node(estimator->flat.graph, end.node)->location;
  estimator->total.longest_path = (Picoseconds)MIN(length, INT32_MAX);
  estimator->total.slowest = source.line ? source : end.location;
}

static uint64_t place_key(Location place) { return pair_key(place.line, place.column); }

bool cost_is_late_at(const NetlistCost *cost, Location place) {
  return place.line && map_get(&cost->late_places, place_key(place));
}

static void find_late_places(Estimator *estimator, Arena *arena, Picoseconds budget) {
  const Graph *graph = estimator->flat.graph;
  int64_t *longest = estimator->longest;
  for (NodeId id = graph->nodes.count - 1; id != NO_NODE; id--) {
    const Node *node = graph_node(graph, id);
    if (longest[id] <= budget || node_kind(graph, id) == KIND_LEAF)
      continue;
    if (node_kind(graph, id) != KIND_WIRING)
      *map_slot(arena, &estimator->total.late_places, place_key(node->location)) = true;
    int64_t rest = longest[id] - estimator->finish[id] + estimator->costs.of_node[id].input_delay;
    for (uint32_t index = 0; index < node->operand_count; index++) {
      NodeId operand = node->operands[index];
      longest[operand] = MAX(longest[operand], arrival(estimator, id, index) + rest);
    }
  }
}

NetlistCost netlist_cost(const Netlist *netlist, const Library *library, Picoseconds budget) {
  Library measured = *library;
  measured.is_stepwise = false;
  FlatLogic flat = flatten_logic(netlist, &measured);
  Arena *arena = flat.graph->arena;
  uint32_t count = flat.graph->nodes.count;
  // A netlist's operators are plain logic however slow they are: its registers are explicit.
  Estimator estimator = {.library = &measured,
                         .lasting = netlist->arena,
                         .flat = flat,
                         .costs = graph_costs(arena, flat.graph, &measured, INT32_MAX),
                         .uses = NEW_ARRAY(arena, uint32_t, count),
                         .block_uses = NEW_ARRAY(arena, uint32_t, count),
                         .registers = NEW_ARRAY(arena, const FlatRegister *, count),
                         .is_handshake = NEW_ARRAY(arena, bool, count),
                         .finish = NEW_ARRAY(arena, int64_t, count),
                         .longest = NEW_ARRAY(arena, int64_t, count)};
  FOR_EACH (block, flat.blocks)
    add_charge(&estimator, *block);
  count_uses(&estimator);
  price_registers(&estimator);
  if (netlist->open_instances.count)
    time_handshakes(&estimator, netlist);
  price_logic(&estimator);
  FOR_EACH (end, flat.ends)
    end_path(&estimator, *end);
  FOR_EACH (flat_register, flat.registers) {
    end_path(&estimator, (PathEnd){flat_register->input, 0, flat_register->location});
    if (flat_register->enable)
      end_path(&estimator, (PathEnd){flat_register->enable, 0, flat_register->location});
  }
  find_late_places(&estimator, netlist->arena, budget);
  graph_destroy(flat.graph);
  if (library->is_stepwise) // Each operation fits its steps by definition.
    estimator.total.longest_path = budget;
  return estimator.total;
}
