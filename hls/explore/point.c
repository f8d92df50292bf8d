#include "explore/point.h"

#include "flow/constraints.h"
#include "support/text.h"

const char *point_name(Arena *arena, const Exploration *exploration, const Coordinates *at) {
  StringVector parts = {0};
  PUSH(arena, &parts, goal_name(at->goal));
  if (exploration->varies_clock)
    PUSH(arena, &parts, text_format(arena, "%gns", at->clock / 1000.0));
  if (at->unroll)
    PUSH(arena, &parts, text_format(arena, "unroll%u", at->unroll));
  for (UnitClass kind = UNIT_ALU; kind < UNIT_CLASS_COUNT; kind++)
    if (at->units[kind])
      PUSH(arena, &parts, text_format(arena, "%s%u", unit_class_names[kind], at->units[kind]));
  return text_join(arena, parts, "-");
}

static void add_option(Arena *arena, StringVector *words, const char *name, const char *value) {
  PUSH(arena, words, name);
  PUSH(arena, words, value);
}

void point_add_words(Arena *arena, const Exploration *exploration, const Coordinates *at,
                     StringVector *words) {
  FOR_EACH (file, exploration->source->files)
    PUSH(arena, words, *file);
  FOR_EACH (word, exploration->options)
    PUSH(arena, words, *word);
  if (exploration->varies_goal)
    add_option(arena, words, "--optimize", goal_name(at->goal));
  if (exploration->varies_clock)
    add_option(arena, words, "--clock", text_format(arena, "%.9g", at->clock / 1000.0));
  if (at->unroll)
    add_option(arena, words, "--unroll", text_format(arena, "%u", at->unroll));
  const char *units = unit_limits_text(arena, at->units);
  if (*units)
    add_option(arena, words, "--units", units);
}
