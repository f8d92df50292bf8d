// The pragmas of Vitis HLS and their options, as data.
#pragma once

#include "ir/directive.h"

typedef enum {
  VALUE_FLAG,     // the bare name, or true or false
  VALUE_KEYWORD,  // one of the choices, which may also stand bare
  VALUE_NUMBER,   // a constant expression, or one of the choices
  VALUE_NAME,     // an identifier
  VALUE_TEXT,     // anything, after the preprocessor
  VALUE_VARIABLE, // one that is in scope
} ValueKind;

typedef struct OptionRule {
  const char *name;
  DirectiveKey key;
  ValueKind value;
  bool is_required;
  const char *choices;  // with spaces between
  uint32_t least, most; // the latter zero for any number
} OptionRule;

typedef struct {
  const char *name;
  bool needs_loop;
  const OptionRule *options; // up to one without a name
} PragmaRule;

extern const PragmaRule pragma_rules[DIRECTIVE_KIND_COUNT];
// With spaces between.
extern const char unsupported_pragmas[];
