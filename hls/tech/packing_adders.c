// What synthesis makes of an adder: part of a DSP block, a term of a larger sum, or a carry chain.
#include "support/number.h"
#include "tech/packing.h"

// The multiply that is this operand and has no other user, seen through extensions.
static NodeId own_product(const Packing *packing, const Node *node, uint32_t index) {
  const Graph *graph = packing->graph;
  NodeId id = node->operands[index];
  if (operand_of(packing, node, index)->uses != 1)
    return NO_NODE;
  if (node_opcode(graph, id) == OP_SIGN_EXTEND || node_opcode(graph, id) == OP_ZERO_EXTEND)
    id = node_operand(graph, id, 0);
  return opcode_is_multiply(node_opcode(graph, id)) && packing->nodes[id].uses == 1 ? id : NO_NODE;
}

static bool pack_multiply_add(Packing *packing, NodeId id) {
  const Node *node = graph_node(packing->graph, id);
  const RowVector *rows = table_rows(packing->library, TABLE_MUL_ADD);
  if (node->opcode != OP_ADD || rows->count == 0 || node->width > LAST(*rows).keys.of[0])
    return false;
  for (uint32_t index = 0; index < 2; index++) {
    const Cost *product = &packing->costs[own_product(packing, node, index)];
    if (product->area.dsp == 1 && product->latency == 0) {
      // A register after the product may leave the adder outside the block, at its own speed.
      Picoseconds delay = MAX(packing->costs[id].input_delay, LAST(*rows).cost.input_delay);
      packing->costs[id] = (Cost){.occupancy = 1, .input_delay = delay};
      packing->nodes[id].adds_in_block = true;
      packing->nodes[id].overlaps[index] = MIN(delay, product->input_delay);
      return true;
    }
  }
  return false;
}

static uint32_t variable_bits(const Packing *packing, const Node *node, uint32_t index,
                              uint32_t width) {
  NodeId operand = node->operands[index];
  return node_is_constant(packing->graph, operand)
             ? 0
             : mask_count(packing->ones[operand] & low_mask(width), width);
}

// A sum that feeds nothing but a sum becomes a row of carry-save adders before one carry chain.
// That pays for three terms; see `fence` in rtl/sum_shapes.h for more.
static bool pack_sum(Packing *packing, NodeId id, uint32_t width) {
  const Node *node = graph_node(packing->graph, id);
  const RowVector *rows = table_rows(packing->library, TABLE_SUM);
  enum { MOST_TERMS = 3 };
  uint32_t terms = 0, term_bits = 0, merged = 0;
  for (uint32_t index = 0; index < 2; index++) {
    const Packed *operand = operand_of(packing, node, index);
    bool is_own_sum = operand->terms && operand->uses == 1;
    terms += is_own_sum ? operand->terms : 1;
    term_bits += is_own_sum ? operand->term_bits : variable_bits(packing, node, index, width);
    merged |= (uint32_t)is_own_sum << index;
  }
  packing->nodes[id].ended_sums = (uint8_t)merged;
  if (!merged || rows->count == 0 || terms > MOST_TERMS)
    return false;
  Cost whole = table_read_pair(packing->library, TABLE_SUM, width, terms);
  if (whole.input_delay > packing->budget)
    return false;
  // Each bit beyond the first row takes a full adder, or a place in the carry chain.
  uint32_t row = MIN(width, term_bits / 2);
  whole.area = area_scale(whole.area, (double)(term_bits - row) / ((terms - 1) * width));
  packing->costs[id] = whole;
  packing->nodes[id].term_bits = term_bits;
  packing->nodes[id].terms = (uint8_t)terms;
  packing->nodes[id].absorbed = (uint8_t)merged;
  packing->nodes[id].ended_sums = 0;
  for (uint32_t index = 0; index < 2; index++)
    if (merged >> index & 1)
      packing->nodes[id].overlaps[index] = operand_of(packing, node, index)->sum_delay;
  return true;
}

void overlap_ripples(Packing *packing, NodeId id, TableId alone, TableId chained, uint32_t width) {
  const Library *library = packing->library;
  const Node *node = graph_node(packing->graph, id);
  if (!table_exists(library, chained))
    return;
  for (uint32_t index = 0; index < 2; index++) {
    uint32_t places = MIN(operand_of(packing, node, index)->ripple, width);
    if (places < table_rows(library, chained)->items[0].keys.of[0])
      continue;
    Picoseconds saving = table_read(library, TABLE_ADD, places).input_delay +
                         table_read(library, alone, places).input_delay -
                         table_read(library, chained, places).input_delay;
    packing->nodes[id].overlaps[index] = MAX(packing->nodes[id].overlaps[index], saving);
  }
}

// Whether a table's operator takes a second LUT for each bit, before the carry chain.
static bool needs_own_gates(const Library *library, TableId table) {
  enum { WIDTH = 32 };
  return table_read(library, table, WIDTH).area.lut >
         1.5 * table_read(library, TABLE_ADD, WIDTH).area.lut;
}

// Where a carry chain has no room for logic, that logic can still take in a subtractor's inverters.
static void pack_inverters(Packing *packing, NodeId id, uint32_t width) {
  const Node *node = graph_node(packing->graph, id);
  if (node->opcode == OP_SUBTRACT && operand_of(packing, node, 1)->cone.count &&
      needs_own_gates(packing->library, TABLE_SUB))
    packing->costs[id] = table_read(packing->library, TABLE_ADD, width);
}

// Each bit of an adder starts with a LUT, which has room for logic before it.
static void pack_adder_inputs(Packing *packing, NodeId id, uint32_t width) {
  const Node *node = graph_node(packing->graph, id);
  const Library *library = packing->library;
  Cost *cost = &packing->costs[id];
  Cone cone = merge_operands(packing, id);
  cost->input_delay += logic_cost(library, MAX(cone.count, 2), 1).input_delay -
                       logic_cost(library, 2, 1).input_delay;
  // The chain also takes the left operand itself.
  packing->nodes[id].absorbed &= ~1U;
  if (node->opcode == OP_ADD && !packing->nodes[id].absorbed) {
    BitMask both = packing->ones[node->operands[0]] & packing->ones[node->operands[1]];
    cost->area = area_scale(cost->area, (double)mask_count(both & low_mask(width), width) / width);
  }
}

// The first block of a cascade gives the product's low bits long before the last gives the rest.
static void overlap_cascades(Packing *packing, NodeId id, uint32_t width) {
  const Library *library = packing->library;
  const Node *node = graph_node(packing->graph, id);
  uint32_t late_bits = width - MIN(width, library->dsp_widths[1] - 1);
  for (uint32_t index = 0; index < 2 && late_bits; index++) {
    const Cost *product = &packing->costs[node->operands[index]];
    if (product->area.dsp > 1 && product->latency == 0)
      packing->nodes[id].overlaps[index] =
          MAX(table_read(library, TABLE_ADD, width).input_delay -
                  table_read(library, TABLE_ADD, late_bits).input_delay,
              0);
  }
}

void pack_adder(Packing *packing, NodeId id, Operator shape) {
  const Node *node = graph_node(packing->graph, id);
  if (pack_multiply_add(packing, id))
    return;
  packing->nodes[id].ripple = (uint16_t)shape.width;
  if (pack_sum(packing, id, shape.width))
    return;
  packing->nodes[id].terms = 2;
  packing->nodes[id].sum_delay = packing->costs[id].input_delay;
  packing->nodes[id].term_bits =
      variable_bits(packing, node, 0, shape.width) + variable_bits(packing, node, 1, shape.width);
  if (needs_own_gates(packing->library, TABLE_DIVIDE_STEP)) {
    pack_inverters(packing, id, shape.width);
  } else if (!shape.has_constant) {
    pack_adder_inputs(packing, id, shape.width);
  } else if (node->opcode == OP_ADD) { // Only the constant's ones take a LUT.
    BitMask ones = packing->ones[node->operands[1]] & low_mask(shape.width);
    packing->costs[id].area = logic_cost(packing->library, 1, mask_count(ones, shape.width)).area;
  }
  overlap_ripples(packing, id, TABLE_ADD, TABLE_ADD_ADD, shape.width);
  overlap_cascades(packing, id, shape.width);
}
