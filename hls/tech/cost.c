// The cost of one operator, divider or multiplexer standing alone.
#include "tech/cost.h"

#include "support/number.h"
#include "tech/table.h"

const char *const unit_class_names[UNIT_CLASS_COUNT] = {"none", "alu", "mul", "div", "routine"};

Operator operator_of(const Graph *graph, NodeId node) {
  const Node *operation = graph_node(graph, node);
  Operator shape = {.opcode = operation->opcode, .width = operation->width};
  uint32_t first = operation->opcode == OP_SELECT; // its condition is no part of the shape
  if (operation->operand_count > first)
    shape.left_width = node_width(graph, operation->operands[first]);
  if (operation->operand_count > first + 1) {
    shape.right_width = node_width(graph, operation->operands[first + 1]);
    shape.has_constant = node_is_constant(graph, operation->operands[first + 1]);
  }
  return shape;
}

const char *unit_kind_name(const Graph *graph, NodeId node, UnitClass unit_class) {
  return unit_class == UNIT_ROUTINE ? graph_node(graph, node)->routine->interface->name
                                    : unit_class_names[unit_class];
}

UnitClass operator_class(const Library *library, Operator shape) {
  if (shape.opcode == OP_APPLY)
    return UNIT_ROUTINE;
  if (opcode_is_multiply(shape.opcode))
    return UNIT_MUL;
  if (opcode_is_divide(shape.opcode))
    return library->is_stepwise && !table_exists(library, TABLE_UNIT_DIV) ? UNIT_MUL : UNIT_DIV;
  OpcodeKind kind = opcode_traits[shape.opcode].kind;
  if (library->is_stepwise)
    return kind == KIND_LOGIC || kind == KIND_ARITHMETIC || kind == KIND_COMPARISON ? UNIT_ALU
                                                                                    : UNIT_NONE;
  if (opcode_is_shift(shape.opcode) && shape.has_constant)
    return UNIT_NONE;
  return kind == KIND_ARITHMETIC || kind == KIND_COMPARISON ? UNIT_ALU : UNIT_NONE;
}

Area register_area(const Library *library, uint32_t bits) {
  return area_scale(table_read(library, TABLE_REGISTER, 0).area, bits);
}

Cost logic_cost(const Library *library, uint32_t inputs, uint32_t width) {
  Cost cost = table_read(library, TABLE_LUT, inputs);
  cost.area = area_scale(cost.area, width);
  return cost;
}

static Picoseconds longest_stage(Row row) {
  return MAX(MAX(row.cost.input_delay, row.cost.output_delay), row.inner_delay);
}

static Cost choose_version(const Library *library, TableId table, Keys keys, Picoseconds budget) {
  Row plain = table_read_version(library, table, 0, keys), best = plain;
  for (uint32_t latency = 1; longest_stage(best) > budget && latency <= MAXIMUM_VERSION_LATENCY;
       latency++) {
    if (library->tables->rows[table][latency].count == 0)
      continue;
    Row version = table_read_version(library, table, latency, keys);
    if (longest_stage(version) < longest_stage(best))
      best = version;
  }
  // Registers do not change how a product is tiled, and the plain version has the finest grid.
  best.cost.area.dsp = plain.cost.area.dsp;
  return best.cost;
}

// The table is of signed products, and an unsigned operand is a signed one with one more bit.
static Keys multiplier_keys(Operator shape) {
  uint32_t sign = shape.opcode == OP_MULTIPLY;
  uint32_t left = MIN(shape.left_width, shape.width), right = MIN(shape.right_width, shape.width);
  return (Keys){{MAX(left, right) + sign, MIN(left, right) + sign, MIN(shape.width, left + right)}};
}

static Cost carry_cost(const Library *library, Operator shape, TableId general,
                       TableId with_constant, Picoseconds budget) {
  bool is_special = shape.has_constant && table_exists(library, with_constant);
  return choose_version(library, is_special ? with_constant : general, (Keys){{shape.left_width}},
                        budget);
}

static Cost shift_cost(const Library *library, Operator shape, TableId table, Picoseconds budget) {
  if (shape.has_constant)
    return (Cost){.occupancy = 1};
  Cost cost = choose_version(library, table, (Keys){{shape.width, shape.right_width}}, budget);
  // The amount's bits that shift everything out are gathered into one first.
  uint32_t useful = bit_length(shape.width) + 1;
  if (shape.right_width > useful) {
    Cost gather = table_read(library, TABLE_EQUAL, (shape.right_width - useful + 1) / 2);
    cost.area = area_add(cost.area, gather.area);
  }
  return cost;
}

static Cost measured_cost(const Library *library, Operator shape, Picoseconds budget) {
  switch (shape.opcode) {
  case OP_NOT:
    return logic_cost(library, 1, shape.width);
  case OP_AND:
  case OP_OR:
    return shape.has_constant ? (Cost){.occupancy = 1} : logic_cost(library, 2, shape.width);
  case OP_XOR:
    return logic_cost(library, shape.has_constant ? 1 : 2, shape.width);
  case OP_SELECT:
    return logic_cost(library, shape.has_constant ? 2 : 3, shape.width);
  case OP_ADD:
    return carry_cost(library, shape, TABLE_ADD, TABLE_ADD_CONSTANT, budget);
  case OP_SUBTRACT:
    return carry_cost(library, shape, TABLE_SUB, TABLE_SUB_CONSTANT, budget);
  case OP_EQUAL:
  case OP_NOT_EQUAL:
    return carry_cost(library, shape, TABLE_EQUAL, TABLE_EQUAL_CONSTANT, budget);
  case OP_LESS:
  case OP_LESS_EQUAL:
  case OP_SIGNED_LESS:
  case OP_SIGNED_LESS_EQUAL:
    return carry_cost(library, shape, TABLE_LESS, TABLE_LESS_CONSTANT, budget);
  case OP_SHIFT_LEFT:
    return shift_cost(library, shape, TABLE_SHL, budget);
  case OP_SHIFT_RIGHT:
    return shift_cost(library, shape, TABLE_LSHR, budget);
  case OP_SIGNED_SHIFT_RIGHT:
    return shift_cost(library, shape, TABLE_ASHR, budget);
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
    return choose_version(library, TABLE_MUL, multiplier_keys(shape), budget);
  default:
    return (Cost){.occupancy = 1};
  }
}

static Cost stepwise_cost(const Library *library, UnitClass class, Area area, Picoseconds budget) {
  static const TableId tables[UNIT_CLASS_COUNT] = {
      [UNIT_ALU] = TABLE_UNIT_ALU, [UNIT_MUL] = TABLE_UNIT_MUL, [UNIT_DIV] = TABLE_UNIT_DIV};
  Cost cost = table_read(library, tables[class], 0);
  cost.area = area;
  cost.input_delay = budget;
  cost.output_delay = cost.latency ? budget : 0;
  return cost;
}

Cost operator_cost(const Library *library, Operator shape, Picoseconds budget) {
  UnitClass class = operator_class(library, shape);
  if (opcode_is_divide(shape.opcode)) {
    Cost divider = divider_plan(library, shape, budget, false).cost;
    return library->is_stepwise && shape.opcode != OP_LONG_DIVIDE
               ? stepwise_cost(library, class, divider.area, budget)
               : divider;
  }
  if (library->is_stepwise && class != UNIT_NONE)
    return stepwise_cost(library, class, measured_cost(library, shape, INT32_MAX).area, budget);
  return measured_cost(library, shape, budget);
}

// Digits that only pass through stages go into shift registers: one as part of the dividend, and
// one as part of the quotient.
static Area pipeline_state(const Library *library, Operator shape, uint32_t bits, uint32_t stages) {
  Area digit = register_area(library, stages);
  if (table_exists(library, TABLE_SHIFT_REGISTER) && stages > 3)
    digit = area_add(area_scale(table_read(library, TABLE_SHIFT_REGISTER, stages / 2).area, 2),
                     register_area(library, 1));
  return area_add(area_scale(digit, shape.left_width),
                  register_area(library, (2 * stages - 1) * shape.right_width + bits));
}

// The templates register their operands, and then take one step for each bit of the quotient and
// one more that corrects the remainder. The last cycle's steps lead straight to the results.
static DividerPlan plan_in_cycles(const Library *library, Operator shape, uint32_t cycles,
                                  bool is_pipelined) {
  uint32_t steps = shape.left_width + 1, bits = (uint32_t)divide_up(steps, cycles);
  uint32_t latency = (uint32_t)divide_up(steps, bits);
  Cost step = table_read(library, TABLE_DIVIDE_STEP, shape.right_width);
  Cost cost = {.latency = latency, .occupancy = 1};
  cost.output_delay = (Picoseconds)(steps - (latency - 1) * bits) * step.input_delay;
  if (is_pipelined) {
    cost.area =
        area_add(area_scale(step.area, steps), pipeline_state(library, shape, bits, latency));
  } else {
    Area state = register_area(library, shape.left_width + 2 * shape.right_width + 1);
    Cost load = logic_cost(library, 3, shape.left_width);
    cost.area = area_add(area_scale(step.area, MIN(bits + 1, steps)), area_add(state, load.area));
    cost.occupancy = latency;
    cost.input_delay = load.input_delay;
  }
  return (DividerPlan){cost, bits};
}

DividerPlan divider_plan(const Library *library, Operator shape, Picoseconds budget,
                         bool is_pipelined) {
  uint32_t steps = shape.left_width + 1;
  if (library->is_stepwise) {
    // The template's own latency stands where it cannot be built with the library's.
    Cost unit = stepwise_cost(library, operator_class(library, shape), (Area){0}, budget);
    DividerPlan plan = plan_in_cycles(library, shape, MAX(unit.latency, 1), is_pipelined);
    plan.cost.occupancy = MIN(MAX(plan.cost.occupancy, unit.occupancy), plan.cost.latency + 1);
    plan.cost.input_delay = plan.cost.output_delay = budget;
    return plan;
  }
  Picoseconds step = table_read(library, TABLE_DIVIDE_STEP, shape.right_width).input_delay;
  Picoseconds load = is_pipelined ? 0 : logic_cost(library, 3, 1).input_delay;
  uint32_t fitting = (uint32_t)MAX((budget - load) / MAX(step, 1), 1);
  return plan_in_cycles(library, shape, (uint32_t)divide_up(steps, fitting), is_pipelined);
}

Cost multiplexer_cost(const Library *library, uint32_t inputs, uint32_t width) {
  if (inputs <= 1)
    return (Cost){.occupancy = 1};
  Cost cost = table_read(library, TABLE_MUX, inputs);
  cost.area = area_scale(cost.area, width);
  if (library->is_stepwise)
    cost.input_delay = 0;
  return cost;
}
