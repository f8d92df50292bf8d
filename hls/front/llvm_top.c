#include "front/llvm_top.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// Of the C++ library.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

// Ever shorter names for one function: `int dsp::dot<int, 4>(int*)`, `dsp::dot<int, 4>`,
// `dot<int, 4>`, `dsp::dot` and `dot`.
typedef struct {
  const char *full, *qualified, *instance, *scoped, *plain;
} Names;

static const char *demangle(Arena *arena, const char *symbol) {
  int status;
  char *text = strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, &status) : NULL;
  const char *copy = text_format(arena, "%s", text ? text : symbol);
  free(text);
  return copy;
}

static Names names_of(Arena *arena, const char *symbol) {
  const char *full = demangle(arena, symbol), *start = full, *last = full, *end = full;
  for (int depth = 0; *end && (depth || *end != '(' || end == start); end++) {
    depth += (*end == '<' || *end == '(') - (*end == '>' || *end == ')');
    if (!depth && *end == ' ')
      start = end + 1;
    if (!depth && (*end == ' ' || *end == ':'))
      last = end + 1;
  }
  const char *stem_end = last + strcspn(last, "<[(");
  return (Names){full, text_copy(arena, start, (size_t)(end - start)),
                 text_copy(arena, last, (size_t)(end - last)),
                 text_copy(arena, start, (size_t)(stem_end - start)),
                 text_copy(arena, last, (size_t)(stem_end - last))};
}

const char *plain_name(Arena *arena, const char *symbol) {
  const char *plain = names_of(arena, symbol).plain;
  return *plain ? plain : text_format(arena, "%s", symbol);
}

static bool is_named(const LlvmUnit *unit, LLVMValueRef function, const char *name) {
  Names names = names_of(unit->scratch, value_name(function));
  return !strcmp(name, names.full) || !strcmp(name, names.qualified) ||
         !strcmp(name, names.instance) || !strcmp(name, names.scoped) || !strcmp(name, names.plain);
}

// The explicit instance of a template is weak.
static bool is_exported(LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  return !LLVMIsDeclaration(function) &&
         (linkage == LLVMExternalLinkage || linkage == LLVMWeakODRLinkage ||
          linkage == LLVMWeakAnyLinkage);
}

static bool is_used_by_others(LLVMValueRef function) {
  FOR_EACH_USE (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsABlockAddress(user))
      continue;
    if (!LLVMIsAInstruction(user) ||
        LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) != function)
      return true;
  }
  return false;
}

static const char *list_names(const LlvmUnit *unit, ValueVector functions) {
  enum { MOST_LISTED = 20 };
  StringVector names = {0};
  for (uint32_t index = 0; index < functions.count && index < MOST_LISTED; index++) {
    const char *name = demangle(unit->scratch, value_name(functions.items[index]));
    PUSH(unit->scratch, &names,
         strchr(name, '(') ? text_format(unit->scratch, "'%s'", name) : name);
  }
  if (functions.count > MOST_LISTED)
    PUSH(unit->scratch, &names, "...");
  return text_join(unit->scratch, names, ", ");
}

LLVMValueRef find_top(const LlvmUnit *unit) {
  const Source *source = unit->source;
  LLVMValueRef named = source->top ? LLVMGetNamedFunction(unit->module, source->top) : NULL;
  if (named && !LLVMIsDeclaration(named))
    return named;
  ValueVector exported = {0}, candidates = {0};
  LLVMValueRef main_function = NULL;
  FOR_EACH_FUNCTION (function, unit->module) {
    if (is_exported(function))
      PUSH(unit->scratch, &exported, function);
    if (is_exported(function) && !strcmp(value_name(function), "main"))
      main_function = function;
    else if (source->top ? !LLVMIsDeclaration(function) && is_named(unit, function, source->top)
                         : is_exported(function) && !is_used_by_others(function))
      PUSH(unit->scratch, &candidates, function);
  }
  if (candidates.count == 1)
    return candidates.items[0];
  Location file = {.file = source->files.items[0]};
  if (!exported.count && !candidates.count)
    fail_at(file, "there is no function to build\ndefine one that is neither static nor inline");
  if (source->top && !candidates.count)
    fail_at(file, "there is no external function named '%s'\ngive --top one of: %s", source->top,
            list_names(unit, exported));
  if (!candidates.count && main_function)
    return main_function;
  fail_at(file, "several functions could be the top\ngive --top one of: %s",
          list_names(unit, candidates.count ? candidates : exported));
}
