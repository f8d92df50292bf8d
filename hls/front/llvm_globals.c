#include "front/llvm_globals.h"

#include "front/llvm_debug.h"
#include "front/llvm_points_to.h"
#include "support/text.h"

GlobalVector list_globals(LlvmUnit *unit) {
  GlobalVector globals = {0};
  FOR_EACH_GLOBAL (global, unit->module)
    if (LLVMGetLinkage(global) == LLVMExternalLinkage && !LLVMIsDeclaration(global) &&
        !LLVMIsGlobalConstant(global))
      PUSH(unit->arena, &globals,
           (Global){text_format(unit->arena, "%s", value_name(global)),
                    LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(global)),
                    value_location(unit, global)});
  return globals;
}

void keep_read_globals(const LlvmUnit *unit, GlobalVector *globals) {
  if (!globals->count)
    return;
  PointsTo analysis = find_points_to(unit);
  Map is_read = {0};
  FOR_EACH (access, analysis.accesses) {
    if (access->is_write)
      continue;
    IndexVector objects = real_objects(targets_of(&analysis, access->pointer));
    FOR_EACH (object, objects)
      *map_slot(unit->scratch, &is_read, address_key(analysis.objects.items[*object].value)) = true;
  }
  uint32_t kept = 0;
  FOR_EACH (global, *globals)
    if (map_get(&is_read, address_key(LLVMGetNamedGlobal(unit->module, global->symbol))))
      globals->items[kept++] = *global;
  globals->count = kept;
}

static bool has_outputs(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument->is_written)
      return true;
  return interface->result.width;
}

void warn_of_hidden_results(LlvmUnit *unit) {
  if (has_outputs(unit->interface))
    return;
  PointsTo analysis = find_points_to(unit);
  FOR_EACH (access, analysis.accesses) {
    IndexVector objects = real_objects(targets_of(&analysis, access->pointer));
    LLVMValueRef object = objects.count ? analysis.objects.items[objects.items[0]].value : NULL;
    const char *name = LLVMIsAGlobalVariable(object) ? global_variable(unit, object).name : NULL;
    if (access->is_write && name) {
      warn_at(nearest_location(unit, access->instruction),
              "'%s' has no outputs, and '%s' cannot be seen from outside the design\n"
              "return the value, or write it through an argument",
              unit->interface->name, name);
      return;
    }
  }
}
