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

bool locations_share_line(Location left, Location right) {
  return left.file && right.file && left.line == right.line &&
         !strcmp(without_leading_dots(left.file), without_leading_dots(right.file));
}

bool directive_names(const Directive *directive, const char *name, Location declared) {
  return name && locations_share_line(directive->variable.location, declared) &&
         !strcmp(directive->variable.name, name);
}
