// Predicts how synthesis merges neighbouring operations. A node that takes in an operand's logic
// (a cone that fits one LUT, the terms of one sum, a DSP block's adder) gets the delay of the
// whole and overlaps that operand, so the prediction stays safe if a register comes between them.
#include "tech/packing.h"

#include "support/number.h"

static bool is_pure(const Graph *graph, NodeId node) {
  if (node_opcode(graph, node) == OP_APPLY) // its logic is its unit's
    return false;
  OpcodeKind kind = node_kind(graph, node);
  return kind != KIND_LEAF && kind != KIND_EFFECT && kind != KIND_EXIT;
}

static void find_reads(Packing *packing) {
  const Graph *graph = packing->graph;
  for (NodeId id = graph->nodes.count - 1; id != NO_NODE; id--) {
    const Node *node = graph_node(graph, id);
    if (packing->nodes[id].uses == 0 || !is_pure(graph, id)) {
      packing->read[id] = low_mask(MAX(node->width, 1));
      packing->nodes[id].is_needed = true;
    }
    for (uint32_t index = 0; index < node->operand_count; index++) {
      packing->nodes[node->operands[index]].uses++;
      packing->read[node->operands[index]] |= mask_of_reads(graph, id, index, packing->read[id]);
    }
  }
}

static bool cone_add(const Packing *packing, Cone *cone, uint32_t leaf) {
  for (uint32_t index = 0; index < cone->count; index++)
    if (cone->leaves[index] == leaf)
      return true;
  if (cone->count == packing->lut_inputs)
    return false;
  cone->leaves[cone->count++] = leaf;
  return true;
}

// The cone of a node that takes in the logic of the operands in the set `merged`.
static bool try_cone(const Packing *packing, const Node *node, uint32_t merged, Cone *result) {
  Cone cone = {0};
  bool fits = true;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    const Cone *inner = &operand_of(packing, node, index)->cone;
    if (merged >> index & 1)
      for (uint32_t leaf = 0; leaf < inner->count; leaf++)
        fits &= cone_add(packing, &cone, inner->leaves[leaf]);
    else if (!node_is_constant(packing->graph, node->operands[index]))
      fits &= cone_add(packing, &cone, node->operands[index]);
  }
  if (fits)
    *result = cone;
  return fits;
}

Cone merge_operands(Packing *packing, NodeId id) {
  const Node *node = graph_node(packing->graph, id);
  Packed *packed = &packing->nodes[id];
  Cone cone = {.count = packing->lut_inputs};
  try_cone(packing, node, 0, &cone);
  uint32_t tried = 0;
  for (uint32_t round = 0; round < node->operand_count; round++) {
    uint32_t next = 0;
    while (tried >> next & 1)
      next++;
    for (uint32_t index = next + 1; index < node->operand_count; index++)
      if (!(tried >> index & 1) &&
          operand_of(packing, node, index)->depth > operand_of(packing, node, next)->depth)
        next = index;
    tried |= 1U << next;
    const Packed *operand = operand_of(packing, node, next);
    if (operand->cone.count && try_cone(packing, node, packed->absorbed | 1U << next, &cone)) {
      packed->absorbed |= 1U << next;
      packed->overlaps[next] = operand->cone_delay;
    }
  }
  return cone;
}

static void become_cone(Packing *packing, NodeId id, Cone cone, uint32_t bits) {
  packing->costs[id] = logic_cost(packing->library, cone.count, bits);
  packing->nodes[id].cone = cone;
  packing->nodes[id].cone_delay = packing->costs[id].input_delay;
}

// Wiring passes on a cone or a ripple only as far as all of its variable operands, bar a bit or
// two, have one.
static void pack_wiring(Packing *packing, NodeId id) {
  const Node *node = graph_node(packing->graph, id);
  Packed *packed = &packing->nodes[id];
  bool is_first = true;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    const Packed *operand = operand_of(packing, node, index);
    bool is_stray_bit = node->opcode == OP_CONCAT &&
                        node_width(packing->graph, node->operands[index]) * 8 <= node->width;
    if (node_is_constant(packing->graph, node->operands[index]) || is_stray_bit)
      continue;
    if (is_first || (packed->cone.count &&
                     (operand->cone.count > packed->cone.count || operand->cone.count == 0)))
      packed->cone = operand->cone;
    packed->cone_delay =
        is_first ? operand->cone_delay : MIN(packed->cone_delay, operand->cone_delay);
    packed->ripple = is_first ? operand->ripple : MIN(packed->ripple, operand->ripple);
    is_first = false;
  }
  packing->gates[id] = mask_of_ones(packing->graph, id, packing->gates);
  const Packed *core = operand_of(packing, node, 0);
  if (node->opcode == OP_ZERO_EXTEND && core->uses == 1) {
    packed->terms = core->terms;
    packed->term_bits = core->term_bits;
    packed->sum_delay = core->sum_delay;
  }
  if (node->opcode == OP_SLICE)
    packed->ripple -= MIN(packed->ripple, node->attribute);
  if (node->opcode == OP_SLICE || node->opcode == OP_CONCAT)
    for (uint32_t leaf = 0; leaf < packed->cone.count; leaf++)
      packed->cone.leaves[leaf] =
          (uint32_t)hash_combine(packed->cone.leaves[leaf], (uint64_t)id << 32);
}

// The bits for which a bitwise operation needs a gate.
static BitMask gated_bits(const Packing *packing, NodeId id) {
  const Node *node = graph_node(packing->graph, id);
  BitMask bits = packing->read[id] & packing->ones[id];
  if (node->opcode == OP_NOT || node->opcode == OP_SELECT)
    return bits;
  if (node->opcode == OP_COPY ||
      (node->opcode != OP_XOR && node_is_constant(packing->graph, node->operands[1])))
    return 0;
  return bits & packing->ones[node->operands[0]] & packing->ones[node->operands[1]];
}

static void pack_logic(Packing *packing, NodeId id) {
  Cone cone = merge_operands(packing, id);
  uint32_t width = node_width(packing->graph, id);
  // Where operands are taken in, their gates move here.
  const Node *node = graph_node(packing->graph, id);
  BitMask bits = gated_bits(packing, id);
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (packing->nodes[id].absorbed >> index & 1 &&
        node_width(packing->graph, node->operands[index]) == width)
      bits |= packing->gates[node->operands[index]] & packing->read[id] & packing->ones[id];
  become_cone(packing, id, cone, mask_count(bits, width));
  if (node->opcode == OP_SELECT && node_is_constant(packing->graph, node->operands[1]) &&
      node_is_constant(packing->graph, node->operands[2]))
    packing->costs[id].area =
        logic_cost(packing->library, 1, 1).area; // the condition or its inverse
  else
    packing->gates[id] = bits;
}

// The shape less the bits that are never set or never read.
static Operator trimmed_shape(const Packing *packing, NodeId id) {
  const Node *node = graph_node(packing->graph, id);
  Operator shape = operator_of(packing->graph, id);
  uint32_t left = MAX(mask_length(packing->ones[node->operands[0]], shape.left_width), 1);
  uint32_t right = MAX(mask_length(packing->ones[node->operands[1]], shape.right_width), 1);
  uint32_t result = MAX(mask_length(packing->read[id] & packing->ones[id], shape.width), 1);
  if (node->opcode == OP_ADD || node->opcode == OP_SUBTRACT) {
    shape.width = shape.left_width = shape.right_width = result;
  } else if (opcode_is_multiply(node->opcode)) {
    uint32_t sign = opcode_is_signed(node->opcode);
    shape = (Operator){node->opcode, result, MIN(left + sign, shape.left_width),
                       MIN(right + sign, shape.right_width), shape.has_constant};
  } else if (opcode_is_shift(node->opcode)) {
    shape.right_width = right;
  } else if (node_kind(packing->graph, id) == KIND_COMPARISON) {
    shape.left_width = shape.right_width = MAX(left, right);
    shape.has_constant |= node_is_constant(packing->graph, node->operands[0]);
  }
  return shape;
}

// An operator with so few variable input bits that each result bit is one LUT.
static bool pack_small_operator(Packing *packing, NodeId id, Operator shape) {
  const Node *node = graph_node(packing->graph, id);
  uint32_t widths[] = {shape.left_width, shape.right_width};
  Cone cone = {0};
  for (uint32_t index = 0; index < 2; index++) {
    NodeId operand = node->operands[index];
    for (uint32_t bit = 0; bit < widths[index] && !node_is_constant(packing->graph, operand); bit++)
      if (!cone_add(packing, &cone, (uint32_t)hash_combine(operand, (uint64_t)(bit + 1) << 32)))
        return false;
  }
  become_cone(packing, id, cone, mask_count(packing->read[id], node->width));
  return true;
}

// For xc7, Yosys cuts a comparison into LUTs as if all bits above a constant bit were constant too.
// It then takes one more level of LUTs, and half as much area again.
static void pack_comparison(Packing *packing, NodeId id, Operator shape) {
  const Library *library = packing->library;
  const NodeId *operands = graph_node(packing->graph, id)->operands;
  overlap_ripples(packing, id, TABLE_LESS, TABLE_ADD_LESS, shape.left_width);
  bool is_cut_badly = false;
  for (uint32_t index = 0; index < 2; index++) {
    BitMask ones = packing->ones[operands[index]];
    is_cut_badly |= ones & (ones + 1);
  }
  if (!is_cut_badly || shape.has_constant || library->family != FAMILY_XC7)
    return;
  Cost *cost = &packing->costs[id];
  cost->input_delay += logic_cost(library, packing->lut_inputs, 1).input_delay;
  cost->area = area_scale(cost->area, 1.5);
}

static void pack_operator(Packing *packing, NodeId id) {
  Operator shape = trimmed_shape(packing, id);
  bool is_comparison = node_kind(packing->graph, id) == KIND_COMPARISON;
  if ((is_comparison || opcode_is_shift(shape.opcode)) && pack_small_operator(packing, id, shape))
    return;
  packing->costs[id] = operator_cost(packing->library, shape, packing->budget);
  if (packing->costs[id].latency)
    return;
  if (shape.opcode == OP_ADD || shape.opcode == OP_SUBTRACT)
    pack_adder(packing, id, shape);
  else if (is_comparison && shape.opcode != OP_EQUAL && shape.opcode != OP_NOT_EQUAL)
    pack_comparison(packing, id, shape);
}

static bool is_wiring(const Packing *packing, NodeId id) {
  OpcodeKind kind = node_kind(packing->graph, id);
  return kind == KIND_WIRING || (kind == KIND_LOGIC && gated_bits(packing, id) == 0);
}

static void pack_node(Packing *packing, NodeId id) {
  bool is_free = is_wiring(packing, id);
  if (is_free)
    pack_wiring(packing, id);
  else if (node_kind(packing->graph, id) == KIND_LOGIC)
    pack_logic(packing, id);
  else
    pack_operator(packing, id);
  const Node *node = graph_node(packing->graph, id);
  Packed *packed = &packing->nodes[id];
  for (uint32_t index = 0; index < node->operand_count; index++) {
    uint32_t step = !is_free && !(packed->absorbed >> index & 1);
    packed->depth = MAX(packed->depth, operand_of(packing, node, index)->depth + step);
    packed->overlaps[index] = MIN(packed->overlaps[index], packing->costs[id].input_delay);
  }
}

// A node that all of its users have taken in has no area of its own.
static void drop_absorbed_area(Packing *packing) {
  for (NodeId id = packing->graph->nodes.count - 1; id != NO_NODE; id--) {
    const Node *node = graph_node(packing->graph, id);
    const Packed *packed = &packing->nodes[id];
    if (!packed->is_needed || packing->read[id] == 0)
      packing->costs[id].area = (Area){0};
    if (!packed->is_needed && is_wiring(packing, id))
      continue;
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (index >= MOST_OPERANDS || !(packed->absorbed >> index & 1))
        packing->nodes[node->operands[index]].is_needed = true;
  }
}

GraphCosts graph_costs(Arena *arena, const Graph *graph, const Library *library,
                       Picoseconds budget) {
  uint32_t count = graph->nodes.count;
  Cost *costs = NEW_ARRAY(arena, Cost, count);
  if (library->is_stepwise) {
    for (NodeId id = 1; id < count; id++)
      if (is_pure(graph, id) && node_kind(graph, id) != KIND_WIRING)
        costs[id] = operator_cost(library, operator_of(graph, id), budget);
    return (GraphCosts){costs, NULL};
  }
  Packing *packing = NEW(arena, Packing);
  *packing = (Packing){graph,
                       library,
                       budget,
                       LAST(*table_rows(library, TABLE_LUT)).keys.of[0],
                       costs,
                       NEW_ARRAY(arena, Packed, count),
                       NEW_ARRAY(arena, BitMask, count),
                       NEW_ARRAY(arena, BitMask, count),
                       NEW_ARRAY(arena, BitMask, count)};
  find_reads(packing);
  for (NodeId id = 1; id < count; id++) {
    packing->ones[id] = mask_of_ones(graph, id, packing->ones);
    if (is_pure(graph, id))
      pack_node(packing, id);
  }
  drop_absorbed_area(packing);
  return (GraphCosts){costs, packing};
}

Picoseconds graph_costs_overlap(const GraphCosts *costs, NodeId node, uint32_t operand) {
  return costs->packing && operand < MOST_OPERANDS ? costs->packing->nodes[node].overlaps[operand]
                                                   : 0;
}

bool graph_costs_ends_sum(const GraphCosts *costs, NodeId node, uint32_t operand) {
  return costs->packing && costs->packing->nodes[node].ended_sums >> operand & 1;
}

bool graph_costs_adds_in_block(const GraphCosts *costs, NodeId node) {
  return costs->packing && costs->packing->nodes[node].adds_in_block;
}
