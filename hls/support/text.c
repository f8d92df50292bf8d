#include "support/text.h"

#include "support/number.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *text_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  ASSERT(length >= 0);
  char *text = NEW_ARRAY(arena, char, (size_t)length + 1);
  va_start(arguments, format);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  va_end(arguments);
  return text;
}

char *text_copy(Arena *arena, const char *characters, size_t length) {
  return memcpy(NEW_ARRAY(arena, char, length + 1), characters, length);
}

char *text_join(Arena *arena, StringVector parts, const char *separator) {
  size_t size = 1;
  FOR_EACH (part, parts)
    size += strlen(*part) + strlen(separator);
  char *text = NEW_ARRAY(arena, char, size), *end = text;
  FOR_EACH (part, parts)
    end = stpcpy(part == parts.items ? end : stpcpy(end, separator), *part);
  return text;
}

StringVector text_split(Arena *arena, const char *text, const char *separators) {
  StringVector parts = {0};
  for (char *rest = text_copy(arena, text, strlen(text)); rest;)
    PUSH(arena, &parts, strsep(&rest, separators));
  return parts;
}

enum { LONGEST_COMPARED = 64 };

// Levenshtein's distance, a row at a time.
static size_t edit_distance(const char *word, const char *other) {
  size_t length = strnlen(word, LONGEST_COMPARED), row[LONGEST_COMPARED + 1];
  for (size_t column = 0; column <= length; column++)
    row[column] = column;
  for (; *other; other++) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column <= length; column++) {
      bool differs = tolower((unsigned char)word[column - 1]) != tolower((unsigned char)*other);
      size_t replaced = diagonal + differs, shifted = MIN(row[column], row[column - 1]) + 1;
      diagonal = row[column];
      row[column] = MIN(replaced, shifted);
    }
  }
  return row[length];
}

const char *text_nearest(const char *word, StringVector known) {
  const char *nearest = NULL;
  size_t least = strlen(word) / 2 + 1;
  FOR_EACH (other, known) {
    size_t distance = edit_distance(word, *other);
    if (distance < least) {
      least = distance;
      nearest = *other;
    }
  }
  return nearest;
}
