#include "support/text.h"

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
