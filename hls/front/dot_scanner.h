// The tokens of DOT, for what cgraph does not tell. A word is a node unless its neighbours say
// otherwise, so no grammar is needed. Any text can be scanned.
#pragma once

#include "support/diagnostic.h"

#include <stdbool.h>
#include <stddef.h>

// Any other token is its one character.
enum { DOT_END = 0, DOT_WORD = 'w', DOT_KEYWORD = 'k', DOT_ARROW = '>' };

typedef struct {
  char kind;
  const char *text; // without quotes
  size_t length;
  Location location;
} DotToken;

typedef struct {
  const char *cursor, *line_start;
  Location location;
  DotToken previous, current, next;
  bool is_in_brackets;
} DotScanner;

// It stands before the first token.
DotScanner dot_scanner(const char *path, const char *text);
// False at the end.
bool dot_advance(DotScanner *scanner);
bool dot_is_at_node(const DotScanner *scanner);
bool dot_token_is(DotToken token, const char *text);
bool dot_token_is_in_any_case(DotToken token, const char *text);
