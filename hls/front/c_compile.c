#include "front/c_compile.h"

#include "front/llvm_debug.h"
#include "front/llvm_text.h"
#include "front/llvm_top.h"
#include "support/installation.h"
#include "support/text.h"

#include <llvm-c/Linker.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CLANG_SECONDS = 10 };

Command clang_for_synthesis(Arena *arena, const Source *source) {
  Command command = {.package = "clang-19", .processor_seconds = MOST_CLANG_SECONDS};
  // Without -O1 clang leaves out the bodies of inline functions. The last three macros make the C
  // library's headers call plain functions, in place of its inline, fortified or tabulated ones.
  command_add(arena, &command, WEFT_LLVM_BINARIES "/clang", "-x", "c", "-O1", "-w", "-fno-builtin",
              "-fsigned-char", "-D__SYNTHESIS__", "-D__NO_INLINE__", "-U__OPTIMIZE__",
              "-D__NO_CTYPE", "-isystem", include_directory, NULL);
  FOR_EACH (flag, source->compiler_flags)
    command_add(arena, &command, *flag, NULL);
  return command;
}

Command bitcode_command(Arena *arena, const Source *source, const char *file) {
  Command command = clang_for_synthesis(arena, source);
  // Lifetime markers would bring a switch into each scope that is left early.
  command_add(arena, &command, "-g", "-fdebug-compilation-dir=.", "-fno-discard-value-names",
              "-fno-strict-aliasing", "-fno-jump-tables", "-ffp-contract=off", "-Xclang",
              "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
              "-fno-crash-diagnostics", "-emit-llvm", "-c", "-o", "-", file, NULL);
  if (isatty(STDERR_FILENO))
    command_add(arena, &command, "-fcolor-diagnostics", NULL);
  return command;
}

static _Noreturn void fail_compiling(CommandResult result, const char *file) {
  if (result.status == 1) {
    fputs(result.errors, stderr);
    exit(EXIT_INPUT);
  }
  if (result.status == SIGNAL_STATUS + SIGKILL)
    fail_at((Location){.file = file},
            "clang was stopped on this file, for which it has a limit of %d seconds\n"
            "look for an expression of many thousands of terms, or a macro or table of millions",
            MOST_CLANG_SECONDS);
  fail_at((Location){.file = file},
          "this is too deeply nested or too large for clang (status %d)\n"
          "break up any expression or chain of `else if` that has thousands of parts",
          result.status);
}

LLVMModuleRef read_bitcode(const LlvmUnit *unit, CommandResult result, const char *file) {
  if (result.status)
    fail_compiling(result, file);
  return parse_bitcode(unit, result.output, result.output_size);
}

static bool is_external_definition(LLVMValueRef global) {
  return global && !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

static void refuse_second_definition(LlvmUnit *unit, LLVMValueRef global) {
  const char *name = value_name(global);
  LLVMValueRef first = LLVMGetNamedFunction(unit->module, name);
  if (!first)
    first = LLVMGetNamedGlobal(unit->module, name);
  if (is_external_definition(global) && is_external_definition(first))
    fail_at(value_location(unit, global),
            "'%s' is already defined in %s\nremove one definition, or make both static", name,
            value_location(unit, first).file);
}

void link_module(LlvmUnit *unit, LLVMModuleRef module) {
  if (!unit->module) {
    unit->module = module;
    return;
  }
  FOR_EACH_FUNCTION (function, module)
    refuse_second_definition(unit, function);
  FOR_EACH_GLOBAL (global, module)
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

static LLVMModuleRef read_module(const LlvmUnit *unit, const char *file) {
  if (is_llvm_file(file))
    return read_llvm_file(unit->scratch, unit->context, file);
  Command command = bitcode_command(unit->scratch, unit->source, file);
  return read_bitcode(unit, command_run(unit->scratch, &command), file);
}

const char *link_sources(LlvmUnit *unit) {
  FOR_EACH (file, unit->source->files) {
    LLVMModuleRef module = read_module(unit, *file);
    FOR_EACH_FUNCTION (function, module)
      LLVMAddTargetDependentFunctionAttr(function, FILE_ATTRIBUTE, *file);
    link_module(unit, module);
  }
  resolve_aliases(unit->module);
  unit->layout = LLVMGetModuleDataLayout(unit->module);
  unit->top = find_top(unit);
  unsigned length;
  const char *file = LLVMGetStringAttributeValue(
      LLVMGetStringAttributeAtIndex(unit->top, LLVMAttributeFunctionIndex, FILE_ATTRIBUTE,
                                    strlen(FILE_ATTRIBUTE)),
      &length);
  return text_copy(unit->scratch, file, length);
}
