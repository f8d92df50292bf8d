// The words of a file of recurrence equations.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

typedef enum { WORD_END, WORD_NAME, WORD_NUMBER, WORD_SYMBOL } WordKind;

typedef struct {
  WordKind kind;
  const char *text;
  bool follows_space;
  Location location;
} SureWord;

// The last is WORD_END.
const SureWord *sure_words(Arena *arena, const char *path);
