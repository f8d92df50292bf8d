// Nodes as Verilog expressions. Recursion stops at names, and the plan keeps expressions small.
#include "rtl/verilog_module.h"
#include "support/number.h"

#include <inttypes.h>

// How loosely an expression's outermost operator binds. The steps are coarser than Verilog's, so
// that parentheses stand wherever a reader might doubt.
typedef enum {
  BINDS_PRIMARY,
  BINDS_UNARY,
  BINDS_SUM,
  BINDS_COMPARISON,
  BINDS_OTHER,
  BINDS_CHOICE,
} Precedence;

enum { DECIMAL_BITS = 17, DECIMAL_MASK_BITS = 3, NARROWEST_NEGATIVE = 8 };

static void put_definition(Module *module, NodeId id);

static bool fits(Bits value, uint32_t bits) {
  return bits_is_zero(bits_shift_right(value, bits, false));
}

// The least integer is left out, since it has no positive counterpart.
static bool is_small_negative(Bits value) {
  return bits_is_negative(value) && fits(bits_negate(value), MIN(DECIMAL_BITS, value.width - 1));
}

static bool reads_as_negative(Bits value) {
  return value.width > NARROWEST_NEGATIVE && is_small_negative(value) &&
         fits(bits_negate(value), value.width - 3);
}

void put_number(Module *module, Bits value, NumberStyle style) {
  if (value.width == 1)
    put(module, "1'b%" PRIu64, value.words[0]);
  else if (style == NUMBER_SIGNED && reads_as_negative(value))
    put(module, "-%u'd%" PRIu64, value.width, bits_negate(value).words[0]);
  else if (fits(value, style == NUMBER_MASK ? DECIMAL_MASK_BITS : DECIMAL_BITS))
    put(module, "%u'd%" PRIu64, value.width, value.words[0]);
  else
    put(module, "%u'h%s", value.width, bits_to_text(module->arena, value, 16));
}

void put_bits(Module *module, NodeId id, uint32_t low, uint32_t width) {
  NodeText *net = &module->nets[id];
  uint32_t whole = node_width(module->logic, id);
  ASSERT(net->name);
  if (width == whole)
    put(module, "%s", net->name);
  else if (width == 1)
    put(module, "%s[%u]", net->name, low);
  else
    put(module, "%s[%u:%u]", net->name, low + width - 1, low);
  if (!net->read)
    net->read = NEW_ARRAY(module->arena, uint64_t, words_for_width(whole));
  for (uint32_t bit = low; bit < low + width; bit = (bit | 63) + 1)
    net->read[bit / 64] |= low_mask(low + width - bit) << bit % 64;
}

static bool is_inlined(const Module *module, NodeId id, Opcode opcode) {
  return !module->nets[id].name && node_opcode(module->logic, id) == opcode;
}

static bool is_literal(const Module *module, NodeId id) {
  return is_inlined(module, id, OP_CONSTANT);
}

static bool is_inverted_comparison(const Module *module, NodeId id) {
  if (node_opcode(module->logic, id) != OP_NOT)
    return false;
  NodeId operand = source_operand(module, id, 0);
  return !module->nets[operand].name && node_kind(module->logic, operand) == KIND_COMPARISON;
}

static bool is_negation(const Module *module, NodeId id) {
  return node_opcode(module->logic, id) == OP_SUBTRACT &&
         node_is_value(module->logic, source_operand(module, id, 0), 0);
}

static bool has_wide_amount(const Module *module, NodeId id) {
  NodeId amount = source_operand(module, id, 1);
  return !node_is_constant(module->logic, amount) &&
         node_width(module->logic, amount) > WIDEST_SHIFT_AMOUNT;
}

static Precedence precedence_of(const Module *module, NodeId id) {
  const Graph *logic = module->logic;
  Opcode opcode = node_opcode(logic, id);
  if (is_literal(module, id))
    return reads_as_negative(constant_bits(logic, id)) ? BINDS_UNARY : BINDS_PRIMARY;
  if (module->nets[id].name || node_kind(logic, id) == KIND_WIRING)
    return BINDS_PRIMARY;
  if (node_kind(logic, id) == KIND_COMPARISON || is_inverted_comparison(module, id))
    return BINDS_COMPARISON;
  if (opcode == OP_NOT || is_negation(module, id))
    return BINDS_UNARY;
  if (opcode == OP_ADD || opcode == OP_SUBTRACT)
    return BINDS_SUM;
  return opcode == OP_SELECT ? BINDS_CHOICE : BINDS_OTHER;
}

// In parentheses if it binds more loosely than the place allows.
static void put_within(Module *module, NodeId id, Precedence loosest, NumberStyle style) {
  id = source_of(module, id);
  bool is_enclosed = precedence_of(module, id) > loosest;
  if (is_enclosed)
    put(module, "(");
  if (module->nets[id].name)
    put_bits(module, id, 0, node_width(module->logic, id));
  else if (is_literal(module, id))
    put_number(module, constant_bits(module->logic, id), style);
  else
    put_definition(module, id);
  if (is_enclosed)
    put(module, ")");
}

void put_value(Module *module, NodeId id) { put_within(module, id, BINDS_CHOICE, NUMBER_SIGNED); }

void put_arm(Module *module, NodeId id) { put_within(module, id, BINDS_OTHER, NUMBER_SIGNED); }

void put_operand(Module *module, NodeId id) { put_within(module, id, BINDS_UNARY, NUMBER_SIGNED); }

static void put_signed(Module *module, NodeId id) {
  uint32_t width = node_width(module->logic, id);
  uint64_t value;
  if (is_literal(module, id) && node_as_unsigned(module->logic, id, &value) &&
      bit_length(value) <= MIN(DECIMAL_BITS, width - 1)) {
    put(module, "%u'sd%" PRIu64, width, value);
    return;
  }
  put(module, "$signed(");
  put_value(module, id);
  put(module, ")");
}

// Of a name, a slice of a name, or one bit.
static void put_sign_extended(Module *module, NodeId id, uint32_t width) {
  const Node *node = graph_node(module->logic, id);
  if (node->width == 1) {
    put(module, "{%u{", width);
    put_value(module, id);
    put(module, "}}");
    return;
  }
  uint32_t copies = width - node->width;
  if (!copies) {
    put_operand(module, id);
    return;
  }
  put(module, copies > 1 ? "{{%u{" : "{", copies);
  if (module->nets[id].name)
    put_bits(module, id, node->width - 1, 1);
  else
    put_bits(module, source_operand(module, id, 0), node->attribute + node->width - 1, 1);
  put(module, copies > 1 ? "}}, " : ", ");
  put_value(module, id);
  put(module, "}");
}

// What stands between the braces of a concatenation or zero extension, with nested ones flattened.
static void put_parts(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  if (node->opcode == OP_ZERO_EXTEND) {
    uint32_t zeros = node->width - node_width(module->logic, node->operands[0]);
    put_number(module, bits_from_unsigned(zeros, 0), NUMBER_MASK);
    put(module, ", ");
  }
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeId part = source_operand(module, id, index);
    if (index)
      put(module, ", ");
    if (is_inlined(module, part, OP_CONCAT) || is_inlined(module, part, OP_ZERO_EXTEND))
      put_parts(module, part);
    else
      put_within(module, part, BINDS_OTHER, NUMBER_MASK);
  }
}

// Whether Verilator might call an unsigned comparison with this operand constant.
static bool may_be_extreme(const Module *module, NodeId id) {
  const Graph *logic = module->logic;
  return node_is_constant(logic, id) ? node_is_value(logic, id, 0) || node_is_all_ones(logic, id)
                                     : module->nets[id].may_fold;
}

static void put_compared(Module *module, NodeId id, Opcode opcode, bool is_widened) {
  if (is_widened) {
    put(module, "$signed({1'b0, ");
    put_value(module, id);
    put(module, "})");
  } else if (opcode_is_signed(opcode)) {
    put_signed(module, id);
  } else {
    bool is_ordered = opcode == OP_LESS || opcode == OP_LESS_EQUAL;
    put_within(module, id, BINDS_SUM, is_ordered ? NUMBER_UNSIGNED : NUMBER_SIGNED);
  }
}

static void put_comparison(Module *module, NodeId id, bool is_inverted) {
  static const char *const orders[2][2] = {{"<=", "<"}, {">=", ">"}}; // by direction and strictness
  Opcode opcode = node_opcode(module->logic, id);
  NodeId left = source_operand(module, id, 0), right = source_operand(module, id, 1);
  bool is_swapped = is_literal(module, left); // a constant reads best on the right
  bool is_strict = opcode == OP_LESS || opcode == OP_SIGNED_LESS;
  const char *symbol = orders[is_swapped != is_inverted][is_strict != is_inverted];
  if (opcode == OP_EQUAL || opcode == OP_NOT_EQUAL)
    symbol = (opcode == OP_EQUAL) != is_inverted ? "==" : "!=";
  bool is_widened = (opcode == OP_LESS || opcode == OP_LESS_EQUAL) &&
                    (may_be_extreme(module, left) || may_be_extreme(module, right));
  put_compared(module, is_swapped ? right : left, opcode, is_widened);
  put(module, " %s ", symbol);
  put_compared(module, is_swapped ? left : right, opcode, is_widened);
}

static void put_bitwise(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  const char *symbol = opcode_traits[node->opcode].verilog;
  bool is_logical = node->width == 1 && node->opcode != OP_XOR;
  for (uint32_t index = 0; index < 2; index++) {
    NodeId operand = source_operand(module, id, index);
    Precedence precedence = precedence_of(module, operand);
    bool is_bare = is_inlined(module, operand, node->opcode) || is_literal(module, operand) ||
                   (is_logical && precedence == BINDS_COMPARISON);
    if (index)
      put(module, " %s%s ", symbol, is_logical ? symbol : "");
    put_within(module, operand, is_bare ? precedence : BINDS_UNARY, NUMBER_MASK);
  }
}

static void put_sum(Module *module, NodeId id) {
  NodeId right = source_operand(module, id, 1);
  if (is_negation(module, id)) {
    put(module, "-");
    put_within(module, right, BINDS_PRIMARY, NUMBER_SIGNED);
    return;
  }
  bool adds = node_opcode(module->logic, id) == OP_ADD;
  put_within(module, source_operand(module, id, 0), BINDS_SUM, NUMBER_SIGNED);
  if (is_literal(module, right) && is_small_negative(constant_bits(module->logic, right))) {
    put(module, adds ? " - " : " + ");
    put_number(module, bits_negate(constant_bits(module->logic, right)), NUMBER_UNSIGNED);
    return;
  }
  put(module, adds ? " + " : " - ");
  put_operand(module, right);
}

// The assignment widens the operands, so that synthesis sees how narrow they are.
static void put_product(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  for (uint32_t index = 0; index < 2; index++) {
    NodeId operand = source_operand(module, id, index);
    if (index)
      put(module, " * ");
    if (node->opcode == OP_MULTIPLY)
      put_within(module, operand, BINDS_UNARY, NUMBER_UNSIGNED);
    else if (node->width <= WIDEST_SIGNED_PRODUCT)
      put_signed(module, operand);
    else
      put_sign_extended(module, operand, node->width);
  }
}

static void put_shift(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  NodeId amount = source_operand(module, id, 1);
  if (node->opcode == OP_SIGNED_SHIFT_RIGHT)
    put_signed(module, source_operand(module, id, 0));
  else
    put_within(module, node->operands[0], BINDS_UNARY, NUMBER_MASK);
  put(module, " %s ", opcode_traits[node->opcode].verilog);
  uint64_t distance;
  if (node_is_constant(module->logic, amount)) {
    bool is_near = node_as_unsigned(module->logic, amount, &distance) && distance < node->width;
    put(module, "%" PRIu64, is_near ? distance : node->width);
  } else if (has_wide_amount(module, id)) {
    uint32_t low_bits = index_width(node->width); // any bit above these shifts everything out
    put(module, "{|");
    put_bits(module, amount, low_bits, node_width(module->logic, amount) - low_bits);
    put(module, ", ");
    put_bits(module, amount, 0, low_bits);
    put(module, "}");
  } else {
    put_operand(module, amount);
  }
}

static void put_not(Module *module, NodeId id) {
  NodeId operand = source_operand(module, id, 0);
  if (is_inverted_comparison(module, id)) {
    put_comparison(module, operand, true);
    return;
  }
  put(module, node_width(module->logic, id) == 1 ? "!" : "~");
  put_within(module, operand, BINDS_PRIMARY, NUMBER_MASK);
}

static void put_definition(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  bool is_hidden = map_get(&module->netlist->hidden, id);
  if (node_kind(module->logic, id) > KIND_WIRING)
    index_line(module, id, NO_NODE);
  if (is_hidden)
    put(module, "~(~(");
  switch (node->opcode) {
  case OP_CONSTANT:
    put_number(module, constant_bits(module->logic, id), NUMBER_SIGNED);
    break;
  case OP_SLICE:
    put_bits(module, source_operand(module, id, 0), node->attribute, node->width);
    break;
  case OP_CONCAT:
  case OP_ZERO_EXTEND:
    put(module, "{");
    put_parts(module, id);
    put(module, "}");
    break;
  case OP_SIGN_EXTEND:
    put_sign_extended(module, source_operand(module, id, 0), node->width);
    break;
  case OP_NOT:
    put_not(module, id);
    break;
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    put_bitwise(module, id);
    break;
  case OP_SELECT:
    put_arm(module, node->operands[0]);
    put(module, " ? ");
    put_arm(module, node->operands[1]);
    put(module, " : ");
    put_value(module, node->operands[2]);
    break;
  case OP_ADD:
  case OP_SUBTRACT:
    put_sum(module, id);
    break;
  default:
    if (opcode_is_multiply(node->opcode))
      put_product(module, id);
    else if (opcode_is_shift(node->opcode))
      put_shift(module, id);
    else if (node_kind(module->logic, id) == KIND_COMPARISON)
      put_comparison(module, id, false);
    else
      fail_internal("%s has no form in Verilog", opcode_traits[node->opcode].text);
  }
  if (is_hidden)
    put(module, "))");
}

void print_wire(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  if (opcode_is_divide(node->opcode)) {
    long start = stream_offset(module);
    print_division(module, id);
    index_lines_since(module, id, start);
    return;
  }
  put(module, "wire ");
  put_range(module, node->width);
  put(module, "%s = ", module->nets[id].name);
  put_definition(module, id);
  put(module, ";");
  end_line_with(module, NULL, node->location);
}
