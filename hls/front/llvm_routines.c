#include "front/llvm_routines.h"

#include "front/llvm_float.h"
#include "front/llvm_values.h"
#include "ir/routine.h"
#include "ir/sweep.h"
#include "support/text.h"

static Interface *describe_routine(const LlvmUnit *unit, LLVMValueRef function) {
  static const char *const names[MOST_ROUTINE_ARGUMENTS] = {"a", "b", "c"};
  Interface *interface = NEW(unit->arena, Interface);
  interface->name = text_format(unit->arena, "%s", float_unit_name(unit, function));
  interface->result.width = type_width(unit, result_type(function));
  interface->location = unit->interface->location;
  for (uint32_t index = 0; index < MOST_ROUTINE_ARGUMENTS && index < LLVMCountParams(function);
       index++) {
    Argument argument = {.name = names[index], .kind = ARGUMENT_SCALAR, .is_read = true};
    argument.type.width = type_width(unit, LLVMTypeOf(LLVMGetParam(function, index)));
    PUSH(unit->arena, &interface->arguments, argument);
  }
  interface_name_ports(unit->arena, interface);
  return interface;
}

static const Graph *lower_routine(LlvmUnit *unit, LLVMValueRef function) {
  LLVMValueRef top = unit->top;
  Interface *interface = unit->interface;
  unit->interface = describe_routine(unit, function);
  unit->top = function;
  Graph *routine = graph_create_in(unit->arena, unit->interface, false);
  lower_top(unit, routine);
  graph_sweep(routine);
  unit->top = top;
  unit->interface = interface;
  return routine;
}

NodeId apply_routine(Lowering *lowering, LLVMValueRef call) {
  LlvmUnit *unit = lowering->unit;
  Graph *graph = lowering->builder->graph;
  LLVMValueRef function = called_function(call);
  uint32_t *number = map_slot(unit->scratch, &lowering->routines, address_key(function));
  if (!*number) {
    PUSH(graph->arena, &graph->routines, lower_routine(unit, function));
    *number = graph->routines.count;
  }
  NodeId arguments[MOST_ROUTINE_ARGUMENTS];
  uint32_t count = LLVMCountParams(function);
  for (uint32_t index = 0; index < count; index++)
    arguments[index] = integer_operand(lowering, call, index);
  return build_node(lowering->builder, OP_APPLY, type_width(unit, LLVMTypeOf(call)), *number - 1,
                    arguments, count);
}
