#include "front/c_compile.h"

#include "front/llvm_debug.h"
#include "front/llvm_text.h"
#include "front/llvm_top.h"
#include "support/installation.h"
#include "support/text.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

StringVector clang_words(Arena *arena, const Source *source) {
  Command command = {0};
  // Without -O1 clang leaves out the bodies of inline functions. The last three macros make the C
  // library's headers call plain functions, in place of its inline, fortified or tabulated ones.
  command_add(arena, &command, WEFT_LLVM_BINARIES "/clang", "-x", "c", "-O1", "-w", "-fno-builtin",
              "-fsigned-char", "-D__SYNTHESIS__", "-D__NO_INLINE__", "-U__OPTIMIZE__",
              "-D__NO_CTYPE", "-isystem", include_directory, NULL);
  FOR_EACH (flag, source->compiler_flags)
    command_add(arena, &command, *flag, NULL);
  return command.words;
}

CommandResult *compile_sources(Arena *arena, const Source *source) {
  CommandResult *results = NEW_ARRAY(arena, CommandResult, source->files.count);
  for (uint32_t index = 0; index < source->files.count; index++) {
    if (is_llvm_file(source->files.items[index]))
      continue;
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

LLVMModuleRef read_bitcode(const Unit *unit, CommandResult result, const char *file) {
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

void link_module(Unit *unit, LLVMModuleRef module) {
  if (!unit->module) {
    unit->module = module;
    return;
  }
  FOR_EACH_FUNCTION (function, module)
    refuse_second_definition(unit, function);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
    refuse_second_definition(unit, global);
  if (LLVMLinkModules2(unit->module, module))
    exit(EXIT_INPUT); // LLVM has said why
}

void resolve_aliases(LLVMModuleRef module) {
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
}

// An attribute, because linking replaces functions and renames static ones.
#define FILE_ATTRIBUTE "weft-file"

const char *link_sources(Unit *unit, const Source *source, const CommandResult *compiled) {
  FOR_EACH (file, source->files) {
    LLVMModuleRef module = is_llvm_file(*file)
                               ? read_llvm_file(unit->scratch, unit->context, *file)
                               : read_bitcode(unit, compiled[file - source->files.items], *file);
    FOR_EACH_FUNCTION (function, module)
      LLVMAddTargetDependentFunctionAttr(function, FILE_ATTRIBUTE, *file);
    link_module(unit, module);
  }
  resolve_aliases(unit->module);
  unit->layout = LLVMGetModuleDataLayout(unit->module);
  unit->top = find_top(unit, source);
  unsigned length;
  const char *file = LLVMGetStringAttributeValue(
      LLVMGetStringAttributeAtIndex(unit->top, LLVMAttributeFunctionIndex, FILE_ATTRIBUTE,
                                    strlen(FILE_ATTRIBUTE)),
      &length);
  return text_copy(unit->scratch, file, length);
}
