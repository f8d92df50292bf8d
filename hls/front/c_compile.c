#include "front/c_compile.h"

#include "front/llvm_debug.h"
#include "support/text.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

StringVector clang_words(Arena *arena, const Source *source) {
  Command command = {0};
  // Without -O1 clang leaves out the bodies of inline functions. __NO_INLINE__ keeps the C
  // library's own, such as putchar's, out.
  command_add(arena, &command, WEFT_LLVM_BINARIES "/clang", "-x", "c", "-O1", "-w", "-fno-builtin",
              "-fsigned-char", "-D__SYNTHESIS__", "-D__NO_INLINE__", NULL);
  FOR_EACH (flag, source->compiler_flags)
    command_add(arena, &command, *flag, NULL);
  return command.words;
}

CommandResult *compile_sources(Arena *arena, const Source *source) {
  CommandResult *results = NEW_ARRAY(arena, CommandResult, source->files.count);
  for (uint32_t index = 0; index < source->files.count; index++) {
    Command command = {
        .words = clang_words(arena, source), .package = "clang-19", .shows_errors = true};
    // Lifetime markers would bring a switch into each scope that is left early.
    command_add(arena, &command, "-g", "-fdebug-compilation-dir=.", "-fno-discard-value-names",
                "-fno-strict-aliasing", "-fno-jump-tables", "-ffp-contract=off", "-Xclang",
                "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers", "-emit-llvm", "-c",
                "-o", "-", source->files.items[index], NULL);
    results[index] = command_run(arena, &command);
    if (results[index].status)
      break;
  }
  return results;
}

static LLVMModuleRef read_bitcode(const Unit *unit, CommandResult result, const char *file) {
  if (result.status == 1)
    exit(EXIT_INPUT); // clang has said why
  if (result.status)
    fail_at((Location){.file = file}, "clang could not read this file (status %d)", result.status);
  LLVMMemoryBufferRef bitcode =
      LLVMCreateMemoryBufferWithMemoryRange(result.output, result.output_size, file, false);
  LLVMModuleRef module;
  ASSERT(!LLVMParseBitcodeInContext2(unit->context, bitcode, &module));
  LLVMDisposeMemoryBuffer(bitcode);
  return module;
}

static bool is_external_definition(LLVMValueRef global) {
  return global && !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

static void refuse_second_definition(Unit *unit, LLVMValueRef global) {
  const char *name = value_name(global);
  LLVMValueRef first = LLVMGetNamedFunction(unit->module, name);
  if (!first)
    first = LLVMGetNamedGlobal(unit->module, name);
  if (is_external_definition(global) && is_external_definition(first))
    fail_at(value_location(unit, global),
            "'%s' is already defined in %s\nremove one definition, or make both static", name,
            value_location(unit, first).file);
}

static void link_module(Unit *unit, LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module)
    refuse_second_definition(unit, function);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
    refuse_second_definition(unit, global);
  if (LLVMLinkModules2(unit->module, module))
    exit(EXIT_INPUT); // LLVM has said why
}

static bool is_used_by_others(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsABlockAddress(user))
      continue;
    if (!LLVMIsAInstruction(user) ||
        LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) != function)
      return true;
  }
  return false;
}

static const char *list_names(const Unit *unit, ValueVector functions) {
  enum { MOST_LISTED = 20 };
  const char *list = value_name(functions.items[0]);
  for (uint32_t index = 1; index < functions.count && index <= MOST_LISTED; index++)
    list = text_format(unit->scratch, "%s, %s", list,
                       index < MOST_LISTED ? value_name(functions.items[index]) : "...");
  return list;
}

static LLVMValueRef find_top(const Unit *unit, const Source *source) {
  LLVMValueRef named = source->top ? LLVMGetNamedFunction(unit->module, source->top) : NULL;
  if (named && !LLVMIsDeclaration(named))
    return named;
  ValueVector externals = {0}, candidates = {0};
  LLVMValueRef main_function = NULL;
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!is_external_definition(function))
      continue;
    PUSH(unit->scratch, &externals, function);
    if (!strcmp(value_name(function), "main"))
      main_function = function;
    else if (!is_used_by_others(function))
      PUSH(unit->scratch, &candidates, function);
  }
  Location file = {.file = source->files.items[0]};
  if (!externals.count)
    fail_at(file, "there is no function to build\ndefine one that is neither static nor inline");
  if (source->top)
    fail_at(file, "there is no external function named '%s'\ngive --top one of: %s", source->top,
            list_names(unit, externals));
  if (candidates.count == 1)
    return candidates.items[0];
  if (!candidates.count && main_function)
    return main_function;
  fail_at(file, "several functions could be the top\ngive --top one of: %s",
          list_names(unit, candidates.count ? candidates : externals));
}

// An attribute, because linking replaces functions and renames static ones.
#define FILE_ATTRIBUTE "weft-file"

const char *link_sources(Unit *unit, const Source *source, const CommandResult *compiled) {
  FOR_EACH (file, source->files) {
    LLVMModuleRef module = read_bitcode(unit, *compiled++, *file);
    FOR_EACH_FUNCTION (function, module)
      LLVMAddTargetDependentFunctionAttr(function, FILE_ATTRIBUTE, *file);
    if (unit->module)
      link_module(unit, module);
    else
      unit->module = module;
  }
  unit->layout = LLVMGetModuleDataLayout(unit->module);
  unit->top = find_top(unit, source);
  unsigned length;
  const char *file = LLVMGetStringAttributeValue(
      LLVMGetStringAttributeAtIndex(unit->top, LLVMAttributeFunctionIndex, FILE_ATTRIBUTE,
                                    strlen(FILE_ATTRIBUTE)),
      &length);
  return text_copy(unit->scratch, file, length);
}
