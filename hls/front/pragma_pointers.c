#include "front/pragma_pointers.h"

#include "front/llvm_debug.h"
#include "front/llvm_points_to.h"

// NULL unless there is exactly one.
static const Object *only_target(LlvmUnit *unit, PointsTo *analysis, const Directive *directive) {
  ObjectId found = NULL_OBJECT;
  FOR_EACH_INSTRUCTION (instruction, unit->top) {
    LLVMValueRef pointer = described_value(instruction);
    if (!pointer || !value_is_pointer(pointer) || !is_call_to(instruction, "llvm.dbg.value"))
      continue;
    Variable variable = described_variable(unit, instruction);
    if (!directive_names(directive, variable.name, variable.location))
      continue;
    IndexVector objects = real_objects(targets_of(analysis, pointer));
    FOR_EACH (object, objects) {
      if (found && found != *object)
        return NULL;
      found = *object;
    }
  }
  return found ? &analysis->objects.items[found] : NULL;
}

static Variable variable_of(LlvmUnit *unit, const Object *object) {
  if (object->argument)
    return (Variable){object->argument->name, object->argument->location, true};
  return object_variable(unit, object->value);
}

void resolve_promised_pointers(LlvmUnit *unit) {
  PointsTo analysis = {0};
  FOR_EACH_DIRECTIVE (directive, unit->interface->directives, DIRECTIVE_DEPENDENCE) {
    if (!analysis.unit) {
      analysis = find_points_to(unit);
      remember_declarations(unit);
      show_debug_records(unit, true);
    }
    const Object *object = only_target(unit, &analysis, directive);
    Variable array = object ? variable_of(unit, object) : (Variable){0};
    if (array.name)
      directive->variable = (Declaration){.name = array.name, .location = array.location};
  }
  if (analysis.unit)
    show_debug_records(unit, false);
}
