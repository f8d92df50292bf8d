// clang drops HLS pragmas unread, so they are taken from its preprocessor's output. libclang then
// reads two texts made from that. One has only the macros, and spells out each option's value. The
// other has only the code, with a probe in place of each pragma: an enum that mentions the values,
// so that they are looked up and evaluated in the pragma's own scope.
#pragma once

#include "front/pragma_syntax.h"

#include <clang-c/Index.h>

typedef struct {
  VECTOR(Pragma) pragmas;   // with their options evaluated
  const char *code;         // with the probes
  CXTranslationUnit parsed; // of that, for the caller to dispose of; NULL if there are no pragmas
} ProbedFile;

// Cuts up the text, which is what `clang -E -dD` prints.
ProbedFile probe_pragmas(Arena *arena, CXIndex index, char *preprocessed);

CXSourceLocation pragma_place(const ProbedFile *file, const Pragma *pragma);
// Whether the `if` at that offset of the code is a probe.
bool is_probe_at(const char *code, uint32_t offset);
// Where the next statement starts, past other pragmas and an `else`.
uint32_t next_statement(const char *code, uint32_t offset);
