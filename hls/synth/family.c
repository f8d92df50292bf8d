// Reads the embedded descriptions of families.
#include "synth/family.h"

#include "support/embedded.h"
#include "support/text.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

FamilyTools family_load(Arena *arena, const Library *library) {
  const char *name = family_names[library->family];
  const char *text = embedded_text(text_format(arena, "hls/synth/runtime/%s.family", name));
  if (!text)
    fail_at(NOWHERE, "cannot synthesise for the family '%s'\nthe families are xc7, ecp5 and ice40",
            name);
  return (FamilyTools){name, text_split(arena, text, "\n")};
}

static const char *after_key(const char *line, const char *key) {
  size_t length = strlen(key);
  return strncmp(line, key, length) == 0 && line[length] == ' ' ? line + length + 1 : NULL;
}

const char *family_value(const FamilyTools *family, const char *key) {
  FOR_EACH (line, family->lines)
    if (after_key(*line, key))
      return after_key(*line, key);
  return NULL;
}

static double count(Arena *arena, const FamilyTools *family, const char *key, const char *type) {
  double total = 0;
  FOR_EACH (line, family->lines) {
    const char *value = after_key(*line, key);
    if (!value)
      continue;
    char *pattern;
    double amount = strtod(value, &pattern);
    regex_t expression;
    ASSERT(regcomp(&expression, text_format(arena, "^(%s)$", pattern + 1), REG_EXTENDED) == 0);
    total += regexec(&expression, type, 0, NULL, 0) == 0 ? amount : 0;
    regfree(&expression);
  }
  return total;
}

Area family_cell_area(Arena *arena, const FamilyTools *family, const char *type) {
  return (Area){count(arena, family, "count lut", type), count(arena, family, "count ff", type),
                count(arena, family, "count dsp", type), count(arena, family, "count bram", type)};
}
