// What weft itself reads of LLVM IR: brackets, LLVM's messages, C++ names and the top's signature.
// The text also serves as clang's list of includes.
// seeds: tests/fuzzers/llvm/*
#include "harness.h"

#include "front/c_includes.h"
#include "front/llvm_signature.h"
#include "front/llvm_text.h"
#include "front/llvm_top.h"

#include <string.h>

// A message shows the line of the source that debug information names.
static bool names_another_source(const char *text) {
  static const char allowed[] = "DIFile(filename: \"none.c\", directory: \"\")";
  for (const char *at = text; (at = strstr(at, "DIFile")); at++)
    if (strncmp(at, allowed, strlen(allowed)) != 0)
      return true;
  return false;
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  static LLVMContextRef context; // of the text before, which may have been refused
  add_listed_includes(arena, &(StringVector){0}, text);
  plain_name(arena, text);
  if (names_another_source(text))
    return;
  if (context)
    LLVMContextDispose(context);
  context = LLVMContextCreate();
  Source source = {0};
  PUSH(arena, &source.files, path);
  LlvmUnit unit = {arena, arena, &source, context, .module = read_llvm_file(arena, context, path)};
  unit.layout = LLVMGetModuleDataLayout(unit.module);
  unit.top = find_top(&unit);
  read_signature(&unit, path);
}
