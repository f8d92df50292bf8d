// Splits a pragma into its options, and holds them to the rules of pragma_rules.h.
#pragma once

#include "ir/directive.h"

typedef struct {
  const char *name;     // NULL for a bare keyword
  const char *value;    // as written
  const char *expanded; // the same after the preprocessor
  const struct OptionRule *rule;
  // What the compiler must evaluate where the pragma stands, or NULL, and what it has found.
  const char *expression;
  bool is_constant;
  int64_t number;
} PragmaOption;

// A directive while it is being read.
typedef struct {
  Directive directive;
  VECTOR(PragmaOption) options;
  bool precedes_loop; // as `#pragma unroll` does, where an HLS pragma stands inside
  uint32_t offset;    // in the preprocessed text
} Pragma;

// Reads what follows `#pragma`, up to the options' values. False if it is not meant for weft.
bool pragma_split(Arena *arena, const char *text, Pragma *pragma);
// Once `expanded` is known: finds each option's rule, and its expression.
void pragma_match_options(Arena *arena, Pragma *pragma);
// Once the expressions are evaluated and the place is known: completes or refuses the directive.
void pragma_finish(Arena *arena, Pragma *pragma);
bool option_is_variable(const PragmaOption *option);
// The way out for a word that is none of those known.
const char *suggest_word(Arena *arena, const char *word, StringVector known);
