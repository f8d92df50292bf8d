#include "explore/point.h"

#include "flow/constraints.h"
#include "support/json.h"
#include "support/printable.h"
#include "support/text.h"

#include <string.h>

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

json_t *point_record(Arena *arena, const Point *point, const char *key) {
  return json_pack("{ssss?ss?so}", "key", key, "refusal", point->failure, "design", point->design,
                   "figures", comparison_row_json(arena, &point->row));
}

static const char *text_or_null(Arena *arena, const json_t *record, const char *key) {
  return *member_text(record, key) ? text_printable(arena, member_text(record, key)) : NULL;
}

bool point_from_record(Arena *arena, const json_t *record, const char *key, Point *point) {
  Point kept = {.at = point->at,
                .failure = text_or_null(arena, record, "refusal"),
                .row = comparison_row_from_json(arena, json_object_get(record, "figures")),
                .design = text_or_null(arena, record, "design")};
  bool is_good = strcmp(member_text(record, "key"), key) == 0 &&
                 (kept.failure || (kept.design && isfinite(kept.row.area)));
  if (is_good)
    *point = kept;
  return is_good;
}
