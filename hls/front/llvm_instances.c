// LLVM copies and links only whole modules, each time in proportion to their size. So both go by
// halves, which keeps a large network from taking quadratic time.
#include "front/llvm_instances.h"

#include "front/c_compile.h"
#include "front/llvm_edit.h"
#include "front/llvm_entry.h"
#include "support/text.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>

static const char *handle_name(const LlvmUnit *unit, const char *file, const char *function) {
  return text_format(unit->scratch, "weft.handle.%s.%s", function, file);
}

// A compile unit lists all the enums, types and variables of its file, so each copy of a function
// would copy those. Whatever uses one still refers to it.
static void forget_listed_declarations(const LlvmUnit *unit, LLVMModuleRef module) {
  enum { ENUMS_OPERAND = 4, GLOBALS_OPERAND = 6 };
  LLVMValueRef compile_unit;
  if (LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") != 1)
    return;
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", &compile_unit);
  for (unsigned operand = ENUMS_OPERAND; operand <= GLOBALS_OPERAND; operand++)
    LLVMReplaceMDNodeOperandWith(compile_unit, operand,
                                 LLVMMDNodeInContext2(unit->context, NULL, 0));
}

// Linking drops or renames a static function, so each function gets a global that points to it.
void link_actor_file(LlvmUnit *unit, LLVMModuleRef module, const char *file) {
  FOR_EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function))
      LLVMSetInitializer(LLVMAddGlobal(module, LLVMTypeOf(function),
                                       handle_name(unit, file, value_name(function))),
                         function);
  forget_listed_declarations(unit, module);
  link_module(unit, module);
  unit->layout = LLVMGetModuleDataLayout(unit->module);
}

static LLVMValueRef actor_function(const LlvmUnit *unit, const Signature *signature) {
  LLVMValueRef handle =
      LLVMGetNamedGlobal(unit->module, handle_name(unit, signature->file, signature->function));
  if (!handle)
    fail_at(signature->location,
            "the actor '%s' has no code under that name\nremove `inline`, or the attribute that "
            "renames it",
            signature->function);
  return LLVMGetInitializer(handle);
}

static void push_operands(Arena *arena, ValueVector *pending, Map *seen, LLVMValueRef user) {
  for (int index = 0; index < LLVMGetNumOperands(user); index++) {
    LLVMValueRef operand = LLVMGetOperand(user, index);
    if (operand && LLVMIsAConstant(operand) && !(*map_slot(arena, seen, address_key(operand)))++)
      PUSH(arena, pending, operand);
  }
}

bool actor_has_state(const LlvmUnit *unit, const Signature *signature) {
  ValueVector pending = {0};
  Map seen = {0};
  PUSH(unit->scratch, &pending, actor_function(unit, signature));
  while (pending.count) {
    LLVMValueRef value = POP(&pending);
    if (LLVMIsAGlobalVariable(value) && !LLVMIsGlobalConstant(value))
      return true;
    if (LLVMIsAFunction(value))
      FOR_EACH_INSTRUCTION (instruction, value)
        push_operands(unit->scratch, &pending, &seen, instruction);
    else
      push_operands(unit->scratch, &pending, &seen, value);
  }
  return false;
}

static void hide(LLVMValueRef global) {
  if (LLVMIsDeclaration(global))
    return;
  LLVMSetLinkage(global, LLVMInternalLinkage);
  LLVMSetVisibility(global, LLVMDefaultVisibility);
  if (!LLVMIsAGlobalAlias(global))
    LLVMSetComdat(global, NULL);
}

static void export_only(const LlvmUnit *unit, const char *const *functions, uint32_t count) {
  FOR_EACH_FUNCTION (function, unit->module)
    hide(function);
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(unit->module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    hide(alias);
  FOR_EACH_GLOBAL (global, unit->module)
    if (!name_starts_with(global, "llvm."))
      hide(global);
  for (uint32_t index = 0; index < count; index++)
    LLVMSetLinkage(LLVMGetNamedFunction(unit->module, functions[index]), LLVMExternalLinkage);
  run_passes(unit, "globaldce");
}

static void split_among(LlvmUnit unit, const char *const *functions, uint32_t count,
                        ModuleVector *pieces) {
  export_only(&unit, functions, count);
  if (count == 1) {
    PUSH(unit.scratch, pieces, unit.module);
    return;
  }
  LlvmUnit copy = unit;
  copy.module = LLVMCloneModule(unit.module);
  split_among(copy, functions, count / 2, pieces);
  split_among(unit, functions + (count / 2), count - (count / 2), pieces);
}

ModuleVector split_module(const LlvmUnit *unit, StringVector functions) {
  ModuleVector pieces = {0};
  forget_listed_declarations(unit, unit->module);
  if (functions.count)
    split_among(*unit, functions.items, functions.count, &pieces);
  return pieces;
}

LLVMModuleRef join_modules(ModuleVector modules) {
  for (uint32_t step = 1; step < modules.count; step *= 2)
    for (uint32_t index = 0; index + step < modules.count; index += 2 * step)
      ASSERT(!LLVMLinkModules2(modules.items[index], modules.items[index + step]));
  return modules.items[0];
}

ModuleVector make_instances(const LlvmUnit *unit, ActorInstanceVector instances) {
  LlvmUnit copy = *unit;
  copy.module = LLVMCloneModule(unit->module);
  StringVector entries = {0}; // the first instance of each function
  Map numbers = {0};
  FOR_EACH (instance, instances) {
    uint32_t *number = map_slot(unit->scratch, &numbers, address_key(instance->signature));
    if (*number)
      continue;
    copy.top = actor_function(&copy, instance->signature);
    add_entry_by_address(&copy, instance->signature, instance->symbol);
    PUSH(unit->scratch, &entries, instance->symbol);
    *number = entries.count;
  }
  ModuleVector pieces = split_module(&copy, entries), modules = {0};
  FOR_EACH (instance, instances) {
    uint32_t first = map_get(&numbers, address_key(instance->signature)) - 1;
    PUSH(unit->scratch, &modules, LLVMCloneModule(pieces.items[first]));
    LLVMSetValueName2(LLVMGetNamedFunction(LAST(modules), entries.items[first]), instance->symbol,
                      strlen(instance->symbol));
  }
  FOR_EACH (piece, pieces)
    LLVMDisposeModule(*piece);
  return modules;
}
