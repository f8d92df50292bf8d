#include "ir/directive.h"

#include <string.h>

bool directive_says(const Directive *directive, DirectiveKey key, const char *word) {
  return directive->values[key].word && !strcmp(directive->values[key].word, word);
}

// Steps over any "/" and "./" at the start of a component.
static const char *next_component(const char *path) {
  while (*path == '/' || (path[0] == '.' && path[1] == '/'))
    path++;
  return path;
}

// Debug information tidies some paths, and libclang none.
static bool share_file(Location left, Location right) {
  if (!left.file || !right.file || (*left.file == '/') != (*right.file == '/'))
    return false;
  for (const char *one = left.file, *other = right.file; *one || *other;) {
    one = next_component(one);
    other = next_component(other);
    size_t length = strcspn(one, "/");
    if (length != strcspn(other, "/") || strncmp(one, other, length) != 0)
      return false;
    one += length;
    other += length;
  }
  return true;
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
