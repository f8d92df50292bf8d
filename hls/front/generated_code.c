#include "front/generated_code.h"

#include "support/number.h"

const char *line_marker(Arena *arena, Location location) {
  StringVector pieces = {0};
  for (const char *at = location.file; *at; at++)
    PUSH(arena, &pieces,
         text_format(arena, *at < ' ' || *at == '"' || *at == '\\' || *at == '?' ? "\\%03o" : "%c",
                     (unsigned char)*at));
  return text_format(arena, "#line %u \"%s\"\n", MAX(location.line, 1),
                     text_join(arena, pieces, ""));
}
