// Division as plain logic. Simulators give X for a zero divisor and disagree on the least integer
// over -1, so magnitudes are divided, and the sign and the zero case are put in afterwards.
#include "rtl/verilog_module.h"
#include "support/text.h"

static void put_sign(Module *module, NodeId id) {
  put_bits(module, id, node_width(module->logic, id) - 1, 1);
}

static void put_magnitude(Module *module, NodeId id, bool is_signed) {
  if (is_signed) {
    put(module, "(");
    put_sign(module, id);
    put(module, " ? -%s : ", module->nets[id].name);
  }
  put_value(module, id);
  if (is_signed)
    put(module, ")");
}

// Long division, for widths at which Verilator's own operator fails. Returns the function's name.
// Other tools get the operator, since Yosys takes very long over the loop.
static const char *print_divider(Module *module, uint32_t width, bool wants_quotient) {
  const char *name = module_claim_name(module, wants_quotient ? "quotient_of" : "remainder_of");
  const char *dividend = module_claim_name(module, "dividend");
  const char *divisor = module_claim_name(module, "divisor");
  const char *rest = module_claim_name(module, "rest"), *bit = module_claim_name(module, "place");
  print_line(module, "function [%u:0] %s(input [%u:0] %s, input [%u:0] %s);", width - 1, name,
             width - 1, dividend, width - 1, divisor);
  module->depth++;
  print_directive(module, "`ifdef VERILATOR");
  print_line(module, "reg [%u:0] %s;", width, rest);
  print_line(module, "integer %s;", bit);
  print_line(module, "begin");
  module->depth++;
  print_line(module, "%s = %u'd0;", rest, width + 1);
  print_line(module, "for (%s = %u; %s >= 0; %s = %s - 1) begin", bit, width - 1, bit, bit, bit);
  module->depth++;
  print_line(module, "%s = {%s[%u:0], %s[%s]};", rest, rest, width - 1, dividend, bit);
  print_line(module, "%s[%s] = %s >= {1'b0, %s};", name, bit, rest, divisor);
  print_line(module, "%s = %s[%s] ? %s - {1'b0, %s} : %s;", rest, name, bit, rest, divisor, rest);
  module->depth--;
  print_line(module, "end");
  if (!wants_quotient)
    print_line(module, "%s = %s[%u:0];", name, rest, width - 1);
  module->depth--;
  print_line(module, "end");
  print_directive(module, "`else");
  print_line(module, "%s = %s %c %s;", name, dividend, wants_quotient ? '/' : '%', divisor);
  print_directive(module, "`endif");
  module->depth--;
  print_line(module, "endfunction");
  return name;
}

// Returns the name of the wire that holds the magnitude of the result.
static const char *print_magnitude(Module *module, NodeId id, bool wants_quotient) {
  const Node *node = graph_node(module->logic, id);
  const char *divider = node->width > WIDEST_SIGNED_PRODUCT
                            ? print_divider(module, node->width, wants_quotient)
                            : NULL;
  const char *name =
      module_claim_name(module, text_format(module->arena, "%s_magnitude", module->nets[id].name));
  put(module, "wire ");
  put_range(module, node->width);
  put(module, divider ? "%s = %s(" : "%s = ", name, divider);
  put_magnitude(module, source_operand(module, id, 0), opcode_is_signed(node->opcode));
  put(module, divider ? ", " : " %s ", opcode_traits[node->opcode].verilog);
  put_magnitude(module, source_operand(module, id, 1), opcode_is_signed(node->opcode));
  print_line(module, divider ? ");" : ";");
  return name;
}

void print_division(Module *module, NodeId id) {
  const Node *node = graph_node(module->logic, id);
  ASSERT(node->opcode != OP_LONG_DIVIDE);
  bool wants_quotient = node->opcode == OP_DIVIDE || node->opcode == OP_SIGNED_DIVIDE;
  const char *magnitude = print_magnitude(module, id, wants_quotient);
  NodeId divisor = source_operand(module, id, 1);
  put(module, "wire ");
  put_range(module, node->width);
  put(module, "%s = %s == %u'd0 ? %u'd0 : ", module->nets[id].name, module->nets[divisor].name,
      node->width, node->width);
  if (opcode_is_signed(node->opcode)) {
    put_sign(module, source_operand(module, id, 0));
    if (wants_quotient) {
      put(module, " != ");
      put_sign(module, divisor);
    }
    put(module, " ? -%s : ", magnitude);
  }
  put(module, "%s;", magnitude);
  end_line_with(module, NULL, node->location);
}
