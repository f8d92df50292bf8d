#include "systolic/sure_tokens.h"

#include "support/file.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

enum { MOST_WORDS = 100000 };

typedef struct {
  const char *at;
  Location location;
} Cursor;

static void advance(Cursor *cursor, size_t length) {
  for (; length; length--, cursor->at++) {
    bool ends_line = *cursor->at == '\n' || (*cursor->at == '\r' && cursor->at[1] != '\n');
    cursor->location.line += ends_line;
    cursor->location.column = ends_line ? 1 : cursor->location.column + 1;
  }
}

static size_t space_length(const Cursor *cursor) {
  const char *at = cursor->at;
  if (!strncmp(at, "//", 2))
    return strcspn(at, "\r\n");
  if (strncmp(at, "/*", 2) != 0)
    return isspace((unsigned char)*at) != 0;
  const char *end = strstr(at + 2, "*/");
  if (!end)
    fail_at(cursor->location, "this comment has no end\nclose it with */");
  return (size_t)(end + 2 - at);
}

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

// As C's preprocessor delimits one.
static size_t number_length(const char *at) {
  size_t length = 1;
  while (is_name_character(at[length]) || at[length] == '.' ||
         ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
    length++;
  return length;
}

static size_t symbol_length(const Cursor *cursor) {
  static const char *const pairs[] = {"<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "++", "--"};
  for (size_t index = 0; index < COUNT_OF(pairs); index++)
    if (!strncmp(cursor->at, pairs[index], 2))
      return 2;
  unsigned char character = (unsigned char)*cursor->at;
  if (character == '#')
    fail_at(cursor->location, "equations have no preprocessor\nfor a constant, say `param N = 8;`; "
                              "a comment starts with //");
  if (!ispunct(character))
    fail_at(cursor->location,
            "the byte 0x%02x may stand only in a comment\nwrite equations in ASCII, and save them "
            "as UTF-8",
            character);
  return 1;
}

static size_t classify(const Cursor *cursor, WordKind *kind) {
  const char *at = cursor->at;
  *kind = WORD_NUMBER;
  if (isdigit((unsigned char)at[*at == '.']))
    return number_length(at);
  if (*at == '\'' && isprint((unsigned char)at[1]) && !strchr("\\'", at[1]) && at[2] == '\'')
    return 3;
  size_t length = 0;
  while (is_name_character(at[length]))
    length++;
  *kind = length ? WORD_NAME : *at ? WORD_SYMBOL : WORD_END;
  return *kind == WORD_SYMBOL ? symbol_length(cursor) : length;
}

const SureWord *sure_words(Arena *arena, const char *path) {
  Cursor cursor = {file_read_text(arena, path), {path, 1, 1}};
  VECTOR(SureWord) words = {0};
  do {
    SureWord word = {0};
    for (size_t length; (length = space_length(&cursor)); word.follows_space = true)
      advance(&cursor, length);
    if (words.count == MOST_WORDS)
      fail_at(cursor.location, "the file is longer than the limit of %d tokens", MOST_WORDS);
    size_t length = classify(&cursor, &word.kind);
    word.text = text_copy(arena, cursor.at, length);
    word.location = cursor.location;
    advance(&cursor, length);
    PUSH(arena, &words, word);
  } while (LAST(words).kind != WORD_END);
  return words.items;
}
