#include "ir/directive.h"

#include <string.h>

bool directive_says(const Directive *directive, DirectiveKey key, const char *word) {
  return directive->values[key].word && !strcmp(directive->values[key].word, word);
}

// Debug information drops what libclang keeps.
static const char *without_leading_dots(const char *path) {
  while (path[0] == '.' && path[1] == '/')
    path += 1 + strspn(path + 1, "/");
  return path;
}

static bool share_file(Location left, Location right) {
  return left.file && right.file &&
         !strcmp(without_leading_dots(left.file), without_leading_dots(right.file));
}

bool locations_share_line(Location left, Location right) {
  return left.line == right.line && share_file(left, right);
}

bool directive_names(const Directive *directive, const char *name, Location declared) {
  return name && locations_share_line(directive->variable.location, declared) &&
         !strcmp(directive->variable.name, name);
}

static bool is_in_order(Location left, Location right) {
  return left.line < right.line || (left.line == right.line && left.column <= right.column);
}

bool span_contains(SourceSpan span, Location location) {
  return is_in_order(span.first, location) && is_in_order(location, span.last) &&
         share_file(span.first, location);
}

const LoopWishes *wishes_join(Arena *arena, const LoopWishes *first, const LoopWishes *second) {
  if (!second)
    return first;
  LoopWishes *joined = first ? arena_copy(arena, first, 1, sizeof *first) : NEW(arena, LoopWishes);
  joined->merged = wishes_join(arena, second, joined->merged);
  return joined;
}
