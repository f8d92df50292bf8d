#include "front/dot_file.h"

#include "front/dot_cgraph.h"
#include "front/dot_locate.h"
#include "front/dot_scanner.h"
#include "front/dot_size.h"
#include "support/file.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_one_edit_from(const char *left, const char *right) {
  for (; *left && strncasecmp(left, right, 1) == 0; left++)
    right++;
  return (*left && strcasecmp(left + 1, right) == 0) ||
         (*right && strcasecmp(left, right + 1) == 0) ||
         (*left && *right && strcasecmp(left + 1, right + 1) == 0);
}

// Attributes for drawing are passed over, but one that was surely meant for weft must not be lost.
static void check_attribute(const DotFile *file, DotKey used, DotKey key) {
  static const char *const one[] = {"a graph", "a node", "an edge"};
  static const char *const all[] = {"graphs", "nodes", "edges"};
  bool is_astray = strcasecmp(used.name, key.name) == 0 ? used.owner != key.owner
                                                        : is_one_edit_from(used.name, key.name);
  if (is_astray && strcmp(key.name, "label") != 0) // which is also for drawing
    fail_at(dot_locate_name(file, used.name), "'%s' is not an attribute of %s\n%s take '%s'",
            used.name, one[used.owner], all[key.owner], key.name);
}

DotFile dot_file_read(Arena *arena, const char *path, const DotKey *keys, size_t key_count) {
  DotFile *file = NEW(arena, DotFile); // which its attributes point to
  *file = (DotFile){.path = path, .text = file_read_text(arena, path)};
  dot_check_size(path, file->text);
  DotKeys used = cgraph_read(arena, file);
  dot_locate_all(arena, file);
  FOR_EACH (attribute, used)
    for (size_t index = 0; index < key_count; index++)
      check_attribute(file, *attribute, keys[index]);
  return *file;
}

bool dot_text_sets(const char *text, const char *const *names, size_t name_count) {
  for (DotScanner scanner = dot_scanner(NULL, text); dot_advance(&scanner);)
    for (size_t index = 0; scanner.current.kind == '=' && index < name_count; index++)
      if (scanner.next.length && dot_token_is_in_any_case(scanner.previous, names[index]))
        return true;
  return false;
}

DotAttribute dot_attribute(DotAttributes attributes, const char *name) {
  FOR_EACH (attribute, attributes)
    if (strcasecmp(attribute->name, name) == 0)
      return *attribute;
  return (DotAttribute){.name = name};
}

uint32_t dot_attribute_number(DotAttribute attribute, uint32_t least, uint32_t most,
                              uint32_t otherwise) {
  if (!attribute.text)
    return otherwise;
  char *end;
  long number = strtol(attribute.text, &end, 10);
  if (*end || number < least || number > most)
    fail_at(dot_attribute_location(attribute), "%s must be a whole number from %u to %u, not '%s'",
            attribute.name, least, most, attribute.text);
  return (uint32_t)number;
}

const char *dot_attribute_path(Arena *arena, DotAttribute attribute, const char *text) {
  const char *own = attribute.file->path, *slash = strrchr(own, '/');
  if (*text == '/' || !slash)
    return text_format(arena, "%s%s", *text == '-' ? "./" : "", text); // not an option of clang's
  return text_format(arena, "%.*s/%s", (int)(slash - own), own, text);
}
