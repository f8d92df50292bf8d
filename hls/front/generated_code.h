// What stands in for source files when the input is an actor network or recurrence equations.
#pragma once

#include "front/c_signature.h"
#include "support/text.h"

// `void SYMBOL(void *, ...)`, which takes the address of each parameter and of the result, and
// calls the function.
typedef struct {
  const char *symbol;
  const Signature *signature;
  IndexVector single_tokens; // the parameters that are pointers, and whose rate is one
} ActorInstance;

typedef VECTOR(ActorInstance) ActorInstanceVector;

// For clang: generated code nests as deep as a schedule.
#define DEEP_BRACES "-fbracket-depth=1024"

// The user's C, and the C that weft has written to call it.
typedef struct GeneratedCode {
  StringVector files;
  ActorInstanceVector instances;
  const char *text;
  const char *top; // a function of the text, whose parameters are named by generated_parameter
} GeneratedCode;

static inline const char *generated_parameter(Arena *arena, uint32_t index) {
  return text_format(arena, "stream%u", index);
}

// A #line directive, after which reports and errors take C to stand at that place.
const char *line_marker(Arena *arena, Location location);
