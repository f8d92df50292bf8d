// Yosys 0.23 moves the adders and registers next to a product into its DSP block, and in some cases
// changes their meaning. It matches cells by their nets, so a result that is printed as `~(~x)` is
// hidden from it; the inversions cancel later. Only results at risk are hidden, as packing pays.
#include "rtl/yosys_faults.h"

#include "support/number.h"

// A DSP block takes in a few registers at most, and the builder folds chains of wiring.
enum { LONGEST_TRACE = 24 };

typedef struct {
  Netlist *netlist;
  const Graph *logic;
  const Library *library;
} Guard;

// Where a value's low bits come from, through wiring, registers, and what sets or holds those.
typedef struct {
  NodeId source;
  uint32_t shift; // of the source, to the right
  bool is_cut, is_joined, is_zero_extended, is_sign_extended, is_registered;
} Trace;

static void hide(const Guard *guard, NodeId id) {
  *map_slot(guard->netlist->arena, &guard->netlist->hidden, id) = true;
}

static const Signal *as_signal(const Guard *guard, NodeId id) {
  return node_opcode(guard->logic, id) == OP_SIGNAL ? netlist_signal(guard->netlist, id) : NULL;
}

static bool is_register(const Guard *guard, NodeId id) {
  return as_signal(guard, id) && as_signal(guard, id)->kind == SIGNAL_REGISTER;
}

// The values among which a select or a signal chooses.
static uint32_t count_arms(const Guard *guard, NodeId id) {
  if (as_signal(guard, id))
    return as_signal(guard, id)->assignments.count;
  return node_opcode(guard->logic, id) == OP_SELECT ? 2 : 0;
}

static NodeId arm(const Guard *guard, NodeId id, uint32_t index) {
  return as_signal(guard, id) ? as_signal(guard, id)->assignments.items[index].value
                              : node_operand(guard->logic, id, 1 + index);
}

// The one arm that is no constant, nor a select's register that may be holding; or NO_NODE.
static NodeId sole_arm(const Guard *guard, NodeId id) {
  NodeId sole = NO_NODE;
  for (uint32_t index = 0; index < count_arms(guard, id); index++) {
    NodeId value = arm(guard, id, index);
    if (node_is_constant(guard->logic, value))
      continue;
    if (sole && (as_signal(guard, id) || is_register(guard, sole) == is_register(guard, value)))
      return NO_NODE;
    sole = sole && is_register(guard, value) ? sole : value;
  }
  return sole;
}

static Trace trace(const Guard *guard, NodeId id) {
  Trace found = {0};
  for (uint32_t step = 0; id && step < LONGEST_TRACE; step++) {
    const Node *node = graph_node(guard->logic, id);
    found.source = id;
    found.is_cut |= node->opcode == OP_SLICE;
    found.shift += node->opcode == OP_SLICE ? node->attribute : 0;
    found.is_joined |= node->opcode == OP_CONCAT;
    found.is_registered |= is_register(guard, id);
    found.is_zero_extended |= node->opcode == OP_ZERO_EXTEND;
    found.is_sign_extended |= node->opcode == OP_SIGN_EXTEND;
    bool is_wiring = node_kind(guard->logic, id) == KIND_WIRING || node->opcode == OP_COPY;
    id = is_wiring ? node->operands[node->opcode == OP_CONCAT] : sole_arm(guard, id);
  }
  return found;
}

static NodeId skip_wires(const Guard *guard, NodeId id) {
  while (count_arms(guard, id) == 1 && !is_register(guard, id))
    id = arm(guard, id, 0);
  return id;
}

static bool is_product(const Guard *guard, NodeId id) {
  return opcode_is_multiply(node_opcode(guard->logic, id));
}

// The printer turns the subtraction of a negative constant into an addition.
static bool is_sum(const Guard *guard, NodeId id) {
  Opcode opcode = node_opcode(guard->logic, id);
  return opcode == OP_ADD || (opcode == OP_SUBTRACT &&
                              node_is_constant(guard->logic, node_operand(guard->logic, id, 1)));
}

// Whether a DSP block may give it: a product, or a sum with one.
static bool is_block_result(const Guard *guard, NodeId id) {
  if (!is_sum(guard, id))
    return is_product(guard, id);
  return is_product(guard, trace(guard, node_operand(guard->logic, id, 0)).source) ||
         is_product(guard, trace(guard, node_operand(guard->logic, id, 1)).source);
}

static void hide_block_result(const Guard *guard, NodeId use) {
  NodeId source = trace(guard, use).source;
  if (is_block_result(guard, source))
    hide(guard, source);
}

// The pre-adder neither wraps nor extends a sign.
static void hide_summed_factors(const Guard *guard, Arena *arena, const bool *is_live) {
  bool *is_seen = NEW_ARRAY(arena, bool, guard->logic->nodes.count);
  NodeVector pending = {0};
  for (NodeId id = 1; id < guard->logic->nodes.count; id++)
    for (uint32_t index = 0; is_live[id] && is_product(guard, id) && index < 2; index++)
      PUSH(arena, &pending, node_operand(guard->logic, id, index));
  while (pending.count) {
    NodeId id = POP(&pending);
    if (!id || is_seen[id])
      continue;
    is_seen[id] = true;
    const Node *node = graph_node(guard->logic, id);
    if (is_sum(guard, id))
      hide(guard, id);
    else if (node_kind(guard->logic, id) == KIND_WIRING || node->opcode == OP_COPY)
      for (uint32_t index = 0; index < node->operand_count; index++)
        PUSH(arena, &pending, node->operands[index]);
    else
      PUSH(arena, &pending, sole_arm(guard, id));
  }
}

static bool is_surely_positive(const Guard *guard, NodeId id) {
  for (uint32_t step = 0; step < LONGEST_TRACE && count_arms(guard, id) == 1; step++)
    id = arm(guard, id, 0);
  if (node_is_constant(guard->logic, id))
    return !bits_is_negative(constant_bits(guard->logic, id));
  return node_opcode(guard->logic, id) == OP_ZERO_EXTEND;
}

// Whether the block's own, full-width result is the value that the trace started from.
static bool is_exact_product(const Guard *guard, Trace found) {
  const Node *node = graph_node(guard->logic, found.source);
  bool is_signed = node->opcode == OP_SIGNED_MULTIPLY;
  if (!is_product(guard, found.source) || found.is_cut || found.is_joined ||
      (is_signed ? found.is_zero_extended : found.is_sign_extended))
    return false;
  NodeId left = node->operands[0], right = node->operands[1];
  bool saves_bit =
      is_signed && (is_surely_positive(guard, left) || is_surely_positive(guard, right));
  return node->width + saves_bit >=
         node_width(guard->logic, left) + node_width(guard->logic, right);
}

static bool may_take_several_blocks(const Guard *guard, NodeId id) {
  if (!is_product(guard, id))
    return false;
  const uint32_t *widths = guard->library->dsp_widths;
  uint32_t sign = node_opcode(guard->logic, id) == OP_MULTIPLY;
  uint32_t left = node_width(guard->logic, node_operand(guard->logic, id, 0)) + sign;
  uint32_t right = node_width(guard->logic, node_operand(guard->logic, id, 1)) + sign;
  return MAX(left, right) > widths[0] || MIN(left, right) > widths[1];
}

// A term that starts at bit 0 of a block's result is taken for all of that result, both by the
// block's own adder and by the cascade to the next block. The cascade can also shift it.
static void hide_mistaken_term(const Guard *guard, NodeId sum, uint32_t index) {
  Trace term = trace(guard, node_operand(guard->logic, sum, index));
  uint32_t cascade_shift = guard->library->dsp_widths[1] - 1;
  if (term.source == sum || term.shift % cascade_shift || !is_block_result(guard, term.source))
    return;
  bool is_widened = term.is_joined || term.is_zero_extended || term.is_sign_extended;
  bool may_cascade =
      (term.shift || !term.is_registered) &&
      is_product(guard, trace(guard, node_operand(guard->logic, sum, 1 - index)).source);
  if ((is_widened && !is_exact_product(guard, term)) ||
      (may_cascade && may_take_several_blocks(guard, term.source)))
    hide(guard, term.source);
}

// Yosys turns a choice round where its condition is an inversion.
static bool keeps_polarity(const Guard *guard, NodeId choice) {
  if (as_signal(guard, choice))
    return false;
  NodeId condition = skip_wires(guard, node_operand(guard->logic, choice, 0));
  return is_register(guard, condition) ||
         (node_kind(guard->logic, condition) == KIND_COMPARISON &&
          node_width(guard->logic, node_operand(guard->logic, condition, 0)) > 1);
}

// An accumulator that may start afresh is packed as `fresh ? start : total`, whichever way round
// the choice was.
static void hide_restarted_sum(const Guard *guard, NodeId sum, NodeId term) {
  NodeId choice = skip_wires(guard, term);
  for (uint32_t index = 0; !is_register(guard, choice) && index < count_arms(guard, choice);
       index++)
    if (trace(guard, arm(guard, choice, index)).source == sum &&
        (index == 0 || !keeps_polarity(guard, choice)))
      hide(guard, sum);
}

// The block's registers clear to zero, whatever constant the packed register was set to.
static void hide_preset_results(const Guard *guard, NodeId choice) {
  NodeId reset = as_signal(guard, choice) ? as_signal(guard, choice)->reset : NO_NODE;
  bool is_preset = reset && !node_is_value(guard->logic, reset, 0);
  for (uint32_t index = 0; index < count_arms(guard, choice); index++) {
    NodeId value = arm(guard, choice, index);
    is_preset |= node_is_constant(guard->logic, value) && !node_is_value(guard->logic, value, 0);
  }
  if (is_preset && sole_arm(guard, choice))
    hide_block_result(guard, sole_arm(guard, choice));
}

// `total >= 2^n` becomes the block's overflow detector, which looks at all 48 bits.
static void hide_compared_result(const Guard *guard, const Node *comparison) {
  if (comparison->opcode == OP_EQUAL || comparison->opcode == OP_NOT_EQUAL)
    return;
  for (uint32_t index = 0; index < 2; index++) {
    uint64_t bound;
    if (node_as_unsigned(guard->logic, comparison->operands[index], &bound) &&
        is_power_of_two(bound))
      hide_block_result(guard, comparison->operands[1 - index]);
  }
}

// On iCE40, a block with two registers after its product is dropped altogether.
static void hide_twice_registered(const Guard *guard, NodeId id) {
  NodeId before = is_register(guard, id) ? sole_arm(guard, id) : NO_NODE;
  if (before && guard->library->family == FAMILY_ICE40 && trace(guard, before).is_registered)
    hide_block_result(guard, before);
}

void netlist_avoid_dsp_faults(Netlist *netlist, const Library *library) {
  Arena *arena = arena_create();
  Guard guard = {netlist, netlist->logic, library};
  const bool *is_live = netlist_find_live_nodes(arena, netlist);
  hide_summed_factors(&guard, arena, is_live);
  for (NodeId id = 1; id < guard.logic->nodes.count; id++) {
    if (!is_live[id])
      continue;
    hide_preset_results(&guard, id);
    hide_twice_registered(&guard, id);
    if (node_kind(guard.logic, id) == KIND_COMPARISON)
      hide_compared_result(&guard, graph_node(guard.logic, id));
    for (uint32_t index = 0; index < 2 && is_sum(&guard, id) && is_block_result(&guard, id);
         index++) {
      hide_mistaken_term(&guard, id, index);
      hide_restarted_sum(&guard, id, node_operand(guard.logic, id, index));
    }
  }
  arena_destroy(arena);
}
