// Two faults on xc7:
// - xilinx_srl drops the enable of three flip-flops in a row when it makes them a shift register.
//   It sees single bits after optimisation, as in an LFSR, so this follows bits through the logic.
// - brams_xc6v_map.v miswires four of the bits of a RAMB36E1 that is written 72 bits at a time.
#include "rtl/yosys_faults.h"

#include "rtl/flat_logic.h"
#include "rtl/live_bits.h"

enum { WIDEST_SAFE_WRITE = 36 };

// A bit that equals another has the same literal. The lowest bit of a literal inverts it.
typedef uint32_t Literal;
enum { ZERO, ONE };

typedef struct {
  Literal arms[2]; // if it is a choice
  Signal *holder;  // if it is a flip-flop with an enable and no reset
  Literal follows; // the like flip-flop that this one copies, or ZERO
} Variable;

typedef struct {
  const Graph *graph;
  Literal **bits; // by node, once asked for
  VECTOR(Variable) variables;
} Tracer;

static Variable *variable_of(const Tracer *tracer, Literal literal) {
  return &tracer->variables.items[literal / 2];
}

static Literal add_variable(Tracer *tracer, Literal first_arm, Literal second_arm) {
  PUSH(tracer->graph->arena, &tracer->variables, (Variable){.arms = {first_arm, second_arm}});
  return 2 * (tracer->variables.count - 1);
}

// Every gate is a choice: `a & b` is `a ? b : 0`.
static Literal choose(Tracer *tracer, Literal condition, Literal if_set, Literal if_clear) {
  if (if_set / 2 == condition / 2)
    if_set = if_set == condition;
  if (if_clear / 2 == condition / 2)
    if_clear = if_clear != condition;
  if (condition == ONE || if_set == if_clear)
    return if_set;
  if (condition == ZERO)
    return if_clear;
  if (if_set <= ONE && if_clear <= ONE)
    return condition ^ if_clear;
  return add_variable(tracer, if_set, if_clear);
}

// A node that was not traced has bits that equal no others.
static Literal bit_of(Tracer *tracer, NodeId id, uint32_t bit) {
  if (!tracer->bits[id]) {
    const Node *node = graph_node(tracer->graph, id);
    tracer->bits[id] = NEW_ARRAY(tracer->graph->arena, Literal, node->width);
    for (uint32_t index = 0; index < node->width; index++)
      tracer->bits[id][index] = node->opcode == OP_CONSTANT
                                    ? (node->words[index / 64] >> (index % 64)) & 1
                                    : add_variable(tracer, ZERO, ZERO);
  }
  return tracer->bits[id][bit];
}

static Literal trace_wiring(Tracer *tracer, const Node *node, uint32_t bit) {
  NodeId low = node->operands[node->opcode == OP_CONCAT];
  uint32_t width = node_width(tracer->graph, low);
  bit += node->opcode == OP_SLICE ? node->attribute : 0;
  if (bit < width)
    return bit_of(tracer, low, bit);
  if (node->opcode == OP_CONCAT)
    return bit_of(tracer, node->operands[0], bit - width);
  return node->opcode == OP_SIGN_EXTEND ? bit_of(tracer, low, width - 1) : ZERO;
}

static Literal trace_gate(Tracer *tracer, const Node *node, uint32_t bit, Literal *carry) {
  Literal right = bit_of(tracer, node->operands[node->operand_count - 1], bit);
  if (node->operand_count == 1)
    return right ^ (node->opcode == OP_NOT);
  Literal left = bit_of(tracer, node->operands[node->operand_count - 2], bit);
  if (node->opcode == OP_SELECT)
    return choose(tracer, bit_of(tracer, node->operands[0], 0), left, right);
  if (node->opcode == OP_AND)
    return choose(tracer, left, right, ZERO);
  if (node->opcode == OP_OR)
    return choose(tracer, left, ONE, right);
  right ^= node->opcode == OP_SUBTRACT;
  Literal differs = choose(tracer, left, right ^ 1, right);
  if (node->opcode == OP_XOR)
    return differs;
  Literal sum = choose(tracer, differs, *carry ^ 1, *carry);
  *carry = *carry == right ? right : choose(tracer, differs, *carry, left);
  return sum;
}

// A sum passes a bit on only where the other term has a constant one.
static bool may_pass_bits(const Tracer *tracer, NodeId id) {
  const Node *node = graph_node(tracer->graph, id);
  if (node->opcode != OP_ADD && node->opcode != OP_SUBTRACT)
    return node_kind(tracer->graph, id) == KIND_WIRING ||
           node_kind(tracer->graph, id) == KIND_LOGIC;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeId term = node->operands[index];
    if (node_is_constant(tracer->graph, term) ||
        (tracer->bits[term] && tracer->bits[term][0] <= ONE))
      return true;
  }
  return false;
}

static void trace_logic(Tracer *tracer) {
  for (NodeId id = 1; id < tracer->graph->nodes.count; id++) {
    if (!may_pass_bits(tracer, id))
      continue;
    const Node *node = graph_node(tracer->graph, id);
    Literal *bits = NEW_ARRAY(tracer->graph->arena, Literal, node->width);
    Literal carry = node->opcode == OP_SUBTRACT;
    for (uint32_t bit = 0; bit < node->width; bit++)
      bits[bit] = node_kind(tracer->graph, id) == KIND_WIRING
                      ? trace_wiring(tracer, node, bit)
                      : trace_gate(tracer, node, bit, &carry);
    tracer->bits[id] = bits;
  }
}

// Yosys makes an enable of each choice in which a flip-flop keeps its value.
static void trace_register(Tracer *tracer, const FlatRegister *flat, Signal *signal) {
  for (uint32_t bit = 0; bit < node_width(tracer->graph, flat->output); bit++) {
    Literal output = bit_of(tracer, flat->output, bit), input = bit_of(tracer, flat->input, bit);
    bool has_enable = flat->enable != NO_NODE;
    for (const Literal *arms = variable_of(tracer, input)->arms;
         arms[0] == output || arms[1] == output; arms = variable_of(tracer, input)->arms) {
      input = arms[arms[0] == output];
      has_enable = true;
    }
    if (has_enable && input != output)
      *variable_of(tracer, output) = (Variable){.holder = signal, .follows = input};
  }
}

// The flip-flop that this one copies, if both have enables.
static const Variable *earlier_flip_flop(const Tracer *tracer, const Variable *variable) {
  const Variable *earlier = variable_of(tracer, variable->follows);
  return earlier->holder && variable->follows % 2 == 0 ? earlier : NULL;
}

static void break_shift_registers(Netlist *netlist, const Library *library) {
  if (netlist->logic->nodes.count > MOST_NODES_FOLLOWED) { // too many to trace, so none is risked
    FOR_EACH (signal, netlist->signals)
      signal->stays_in_flip_flops =
          signal->kind == SIGNAL_REGISTER && (!signal->reset || signal->survives_reset);
    return;
  }
  FlatLogic flat = flatten_logic(netlist, library);
  Tracer tracer = {.graph = flat.graph,
                   .bits = NEW_ARRAY(flat.graph->arena, Literal *, flat.graph->nodes.count)};
  add_variable(&tracer, ZERO, ZERO); // the constants'
  trace_logic(&tracer);
  FOR_EACH (each, flat.registers) {
    Signal *signal = &netlist->signals.items[graph_node(flat.graph, each->output)->attribute];
    if (!each->has_reset || signal->survives_reset)
      trace_register(&tracer, each, signal);
  }
  FOR_EACH (last, tracer.variables) {
    const Variable *middle = earlier_flip_flop(&tracer, last);
    if (middle && earlier_flip_flop(&tracer, middle))
      middle->holder->stays_in_flip_flops = true;
  }
  graph_destroy(flat.graph);
}

void netlist_avoid_yosys_faults(Netlist *netlist, const Library *library) {
  if (library->family != FAMILY_ECP5 && library->dsp_widths[0]) // nothing is packed on ECP5
    netlist_avoid_dsp_faults(netlist, library);
  if (library->family != FAMILY_XC7)
    return;
  break_shift_registers(netlist, library);
  FOR_EACH (ram, netlist->rams)
    if (ram->style == RAM_BLOCK && !ram->is_in_luts && !ram->memory.is_read_only)
      ram->slice_width = WIDEST_SAFE_WRITE;
}
