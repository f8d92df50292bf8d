// The pragmas of a C file, with the text standing for both the file and what it preprocesses to.
// seeds: tests/pragmas/*.c
#include "harness.h"

#include "front/c_compile.h"
#include "front/pragma_reader.h"
#include "support/text.h"

#include <string.h>

// What could make libclang open a file or crash on request, or could spell one of those.
static bool is_unsafe(const char *text) {
  static const char *const words[] = {"incl",    "import", "embed", "dependency", "module",
                                      "__debug", "##",     "%:",    "\\",         "??"};
  for (size_t index = 0; index < COUNT_OF(words); index++)
    if (strstr(text, words[index]))
      return true;
  return false;
}

// weft reads pragmas only from files that compile.
static bool has_errors(CXTranslationUnit parsed) { return clang_getNumDiagnostics(parsed) > 0; }

void fuzz_text(Arena *arena, const char *text, const char *path) {
  if (is_unsafe(text))
    return;
  CXIndex index = clang_createIndex(false, false);
  StringVector words = clang_for_synthesis(arena, &(Source){0}).words;
  CXTranslationUnit parsed = NULL;
  clang_parseTranslationUnit2FullArgv(index, path, words.items, (int)words.count, NULL, 0,
                                      CXTranslationUnit_None, &parsed);
  DirectiveVector directives = {0};
  if (parsed && !has_errors(parsed))
    read_preprocessed_pragmas(arena, text_copy(arena, text, strlen(text)), index, parsed,
                              &directives);
  FOR_EACH (directive, directives)
    ASSERT(directive->refusal || directive->function);
  clang_disposeTranslationUnit(parsed);
  clang_disposeIndex(index);
}
