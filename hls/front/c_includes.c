#include "front/c_includes.h"

#include "front/c_compile.h"

#include <string.h>

// Each is a line of dots, a space and the path, with a backslash before a quote or a backslash.
void add_listed_includes(Arena *arena, StringVector *paths, const char *listing) {
  while (*listing) {
    size_t length = strcspn(listing, "\n"), dots = strspn(listing, ".");
    if (dots > 0 && listing[dots] == ' ') {
      char *path = arena_allocate(arena, length, 1);
      PUSH(arena, paths, path);
      for (size_t at = dots + 1; at < length; at++) {
        at += listing[at] == '\\' && at + 1 < length;
        *path++ = listing[at];
      }
    }
    listing += length + (listing[length] != '\0');
  }
}

StringVector source_includes(Arena *arena, const Source *source) {
  StringVector paths = {0};
  FOR_EACH (file, source->files) {
    if (!is_c_file(*file))
      continue;
    Command command = clang_for_synthesis(arena, source);
    command_add(arena, &command, "-E", "-H", *file, NULL);
    add_listed_includes(arena, &paths, command_run(arena, &command).errors);
  }
  return paths;
}
