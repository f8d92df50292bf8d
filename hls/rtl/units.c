// Function units that are shared or take several cycles. Each operation's operands are extended to
// the unit's width in the way that keeps its meaning, and its result is the low bits of the unit's.
#include "ir/compose.h"
#include "rtl/generator.h"
#include "support/number.h"
#include "support/text.h"

static UnitClass class_of(const Schedule *schedule, const Unit *unit) {
  if (unit->resource != NO_RESOURCE)
    return schedule->allocation.resources.items[unit->resource].unit_class;
  return opcode_is_multiply(node_opcode(schedule->graph, unit->operations.items[0])) ? UNIT_MUL
                                                                                     : UNIT_ALU;
}

const char *unit_name(Arena *arena, const Schedule *schedule, const Binding *binding,
                      uint32_t number) {
  const Unit *unit = &binding->units.items[number - 1];
  if (class_of(schedule, unit) != UNIT_NONE)
    return text_format(
        arena, "%s%u",
        unit_kind_name(schedule->graph, unit->operations.items[0], class_of(schedule, unit)),
        number - 1);
  const char *memory =
      graph_memory(schedule->graph, schedule->allocation.resources.items[unit->resource].memory)
          ->name;
  return text_format(arena, "%s_port%u", memory ? memory : "ram", unit->number);
}

static bool is_function_unit(const Generator *generator, const Unit *unit) {
  return unit->operations.count && !node_is_access(generator->graph, unit->operations.items[0]);
}

// Multipliers and dividers keep their operands' own widths. Any other unit has one width.
static Operator unit_shape(const Generator *generator, const Unit *unit, bool *has_one_function) {
  const Graph *graph = generator->graph;
  Operator shape = bound_operator(graph, generator->binding, unit->operations.items[0]);
  bool multiplies = true;
  FOR_EACH (node, unit->operations) {
    shape = operator_cover(shape, bound_operator(graph, generator->binding, *node));
    multiplies &= opcode_is_multiply(node_opcode(graph, *node));
  }
  *has_one_function = multiplies || shape.opcode == OP_LONG_DIVIDE || shape.opcode == OP_APPLY;
  if (*has_one_function && !multiplies) // its latency was planned for the whole pool's
    return generator->schedule->allocation.resources.items[unit->resource].shape;
  if (!multiplies)
    shape.width = shape.left_width = shape.right_width =
        MAX(shape.width, MAX(shape.left_width, shape.right_width));
  return shape;
}

static const char *name_of(const Generator *generator, uint32_t number) {
  return unit_name(generator->netlist->arena, generator->schedule, generator->binding, number);
}

static Net add_part(Generator *generator, const char *unit, const char *role, SignalKind kind,
                    uint32_t width) {
  return add_signal_of(generator, unit, kind, PART_UNIT, width, role);
}

static Net result_of(Generator *generator, NodeId node, Net result, Operator shape) {
  Builder *builder = &generator->builder;
  Operator own = operator_of(generator->graph, node);
  if (own.opcode != OP_LONG_DIVIDE)
    return build_slice(builder, result, 0, own.width);
  Net remainder = build_slice(builder, result, shape.left_width, own.right_width);
  return build_concat(builder, remainder, build_slice(builder, result, 0, own.left_width));
}

void declare_units(Generator *generator) {
  generator->unit_results = NEW_ARRAY(generator->arena, Net, generator->binding->units.count);
  for (uint32_t index = 0; index < generator->binding->units.count; index++) {
    const Unit *unit = &generator->binding->units.items[index];
    if (!is_function_unit(generator, unit))
      continue;
    bool has_one_function;
    Operator shape = unit_shape(generator, unit, &has_one_function);
    generator->builder.location = graph_node(generator->graph, unit->operations.items[0])->location;
    Net result = generator->unit_results[index] =
        add_part(generator, name_of(generator, index + 1), "result", SIGNAL_WIRE, shape.width);
    FOR_EACH (node, unit->operations)
      generator->nets[*node] = result_of(generator, *node, result, shape);
  }
}

static void connect_operands(Generator *generator, uint32_t number, Operator shape, Net *inputs) {
  static const char *const roles[UNIT_INPUTS] = {"a", "b", "condition"};
  const uint32_t widths[UNIT_INPUTS] = {shape.left_width, shape.right_width, 1};
  FOR_EACH (id, generator->binding->units.items[number - 1].operations) {
    const Node *node = graph_node(generator->graph, *id);
    for (uint32_t operand = 0; operand < node->operand_count; operand++) {
      uint32_t input = unit_input(node->opcode, operand, generator->binding->is_swapped[*id]);
      uint32_t width = node->opcode == OP_APPLY
                           ? node_width(generator->graph, node->operands[operand])
                           : widths[input];
      if (!inputs[input])
        inputs[input] =
            add_part(generator, name_of(generator, number), roles[input], SIGNAL_WIRE, width);
      bool is_signed =
          opcode_is_signed(node->opcode) && !(operand && opcode_is_shift(node->opcode));
      Net value =
          build_resize(&generator->builder, operand_net(generator, *id, operand), width, is_signed);
      feed(generator, *id, inputs[input], (Assignment){active_net(generator, *id), value});
    }
  }
}

static Net delayed(Generator *generator, const char *unit, const char *role, Net value) {
  Net later = add_part(generator, unit, role, SIGNAL_REGISTER,
                       node_width(generator->netlist->logic, value));
  drive(generator, later, value);
  return later;
}

static Net any_active(Generator *generator, const Unit *unit, Opcode opcode) {
  NodeVector states = {0};
  FOR_EACH (node, unit->operations)
    if (node_opcode(generator->graph, *node) == opcode)
      PUSH(generator->arena, &states, active_net(generator, *node));
  return states.count ? any_of(generator, states) : NO_NODE;
}

static Net build_function(Generator *generator, Opcode opcode, uint32_t width, const Net *inputs) {
  Net operands[UNIT_INPUTS];
  uint32_t count = (uint32_t)opcode_traits[opcode].operand_count;
  for (uint32_t operand = 0; operand < count; operand++)
    operands[operand] = inputs[unit_input(opcode, operand, false)];
  Net value =
      build_node(&generator->builder, opcode,
                 opcode_traits[opcode].kind == KIND_COMPARISON ? 1 : width, 0, operands, count);
  return build_resize(&generator->builder, value, width, false);
}

static Net build_functions(Generator *generator, uint32_t number, uint32_t width, const Net *inputs,
                           bool is_delayed) {
  const char *name = name_of(generator, number);
  Net chosen = add_part(generator, name, "function", SIGNAL_WIRE, width), is_wanted[OPCODE_COUNT];
  for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
    is_wanted[opcode] = any_active(generator, &generator->binding->units.items[number - 1], opcode);
    if (is_wanted[opcode] && is_delayed)
      is_wanted[opcode] = delayed(generator, name, opcode_traits[opcode].text, is_wanted[opcode]);
  }
  bool has_one_adder = is_wanted[OP_ADD] && is_wanted[OP_SUBTRACT] && width < MAXIMUM_WIDTH;
  for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
    if (is_wanted[opcode])
      netlist_assign(generator->netlist, chosen, is_wanted[opcode],
                     has_one_adder && (opcode == OP_ADD || opcode == OP_SUBTRACT)
                         ? build_sum_or_difference(&generator->builder, inputs[0],
                                                   is_wanted[OP_SUBTRACT], inputs[1])
                         : build_function(generator, opcode, width, inputs));
  return chosen;
}

static Net build_divider(Generator *generator, PlainUnit unit, const Net *inputs) {
  Netlist *netlist = generator->netlist;
  Operator shape = unit.shape;
  DividerPlan plan =
      divider_plan(generator->target->library, shape, generator->target->budget, !unit.start);
  Instance divider = {.template = unit.start ? "divider" : "divider_pipeline",
                      .cost = plan.cost,
                      .name = unit.name,
                      .location = generator->builder.location};
  Net quotient = add_part(generator, unit.name, "quotient", SIGNAL_DRIVEN, shape.left_width);
  Net remainder = add_part(generator, unit.name, "remainder", SIGNAL_DRIVEN, shape.right_width);
  InstanceParameter parameters[] = {{"DIVIDEND_WIDTH", shape.left_width},
                                    {"DIVISOR_WIDTH", shape.right_width},
                                    {"BITS_PER_CYCLE", plan.bits_per_cycle},
                                    {"STALLS", generator->advances != NO_NODE}};
  Connection connections[] = {
      {"ap_clk", netlist->clock, false},
      {"enable", generator->advances ? generator->advances : build_bit(&generator->builder, true),
       false},
      {"start", unit.start, false},
      {"dividend", inputs[0], false},
      {"divisor", inputs[1], false},
      {"quotient", quotient, true},
      {"remainder", remainder, true}};
  for (uint32_t index = 0; index < COUNT_OF(parameters); index++)
    PUSH(netlist->arena, &divider.parameters, parameters[index]);
  for (uint32_t index = 0; index < COUNT_OF(connections); index++)
    if (connections[index].node)
      PUSH(netlist->arena, &divider.connections, connections[index]);
  PUSH(netlist->arena, &netlist->instances, divider);
  return build_concat(&generator->builder, remainder, quotient);
}

// A unit with a latency has one register on each operand, and the rest on its result or, for a
// routine, within its body.
static void hold_operands(Generator *generator, PlainUnit unit, Net *inputs) {
  static const char *const roles[UNIT_INPUTS] = {"a_r", "b_r", "condition_r"};
  for (uint32_t input = 0; unit.latency && input < UNIT_INPUTS; input++)
    if (inputs[input] && !node_is_constant(generator->netlist->logic, inputs[input]))
      inputs[input] = delayed(generator, unit.name, roles[input], inputs[input]);
}

static Net hold_result(Generator *generator, PlainUnit unit, Net result) {
  for (uint32_t stage = 1; stage < unit.latency; stage++)
    result = delayed(generator, unit.name, "stage", result);
  return result;
}

Net build_plain_unit(Generator *generator, PlainUnit unit, Net *inputs) {
  if (unit.shape.opcode == OP_LONG_DIVIDE)
    return build_divider(generator, unit, inputs);
  hold_operands(generator, unit, inputs);
  if (unit.shape.opcode == OP_APPLY)
    return build_routine_unit(generator, &generator->target->routine_units[unit.routine], unit.name,
                              inputs);
  return hold_result(generator, unit,
                     build_function(generator, unit.shape.opcode, unit.shape.width, inputs));
}

static Net build_unit(Generator *generator, uint32_t number) {
  const Allocation *allocation = &generator->schedule->allocation;
  const Unit *unit = &generator->binding->units.items[number - 1];
  const Node *first = graph_node(generator->graph, unit->operations.items[0]);
  bool has_one_function;
  PlainUnit plain = {name_of(generator, number), unit_shape(generator, unit, &has_one_function),
                     allocation->of_node[unit->operations.items[0]].latency, first->attribute,
                     NO_NODE};
  Net inputs[UNIT_INPUTS] = {0};
  connect_operands(generator, number, plain.shape, inputs);
  generator->builder.location = first->location;
  if (plain.shape.opcode == OP_LONG_DIVIDE &&
      !allocation->resources.items[unit->resource].is_pipelined)
    plain.start = any_active(generator, unit, OP_LONG_DIVIDE);
  if (has_one_function)
    return build_plain_unit(generator, plain, inputs);
  hold_operands(generator, plain, inputs);
  return hold_result(generator, plain,
                     build_functions(generator, number, plain.shape.width, inputs, plain.latency));
}

void connect_units(Generator *generator) {
  for (uint32_t index = 0; index < generator->binding->units.count; index++)
    if (is_function_unit(generator, &generator->binding->units.items[index]))
      drive(generator, generator->unit_results[index], build_unit(generator, index + 1));
}
