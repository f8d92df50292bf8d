#include "cli/depfile.h"

#include "front/c_includes.h"
#include "network/dot_network.h"
#include "support/map.h"

#include <string.h>
#include <unistd.h>

static void print_path(FILE *out, const char *path, bool is_target) {
  if (path[strcspn(path, "\n\t\\;=|")])
    fail_at(NOWHERE, "make cannot name the file '%s'\nrename it, or leave out --depfile", path);
  for (; *path; path++) {
    if (strchr(" #:*?[", *path) || (is_target && *path == '%'))
      fputc('\\', out);
    if (*path == '$')
      fputc('$', out);
    fputc(*path, out);
  }
}

static StringVector distinct_headers(Arena *arena, const Source *source) {
  StringVector included = source_includes(arena, source), headers = {0};
  StringMap seen = {0};
  FOR_EACH (path, included)
    if ((*string_map_slot(arena, &seen, *path))++ == 0)
      PUSH(arena, &headers, *path);
  return headers;
}

static void print_prerequisites(FILE *out, StringVector paths) {
  FOR_EACH (path, paths) {
    fputs(" \\\n  ", out);
    print_path(out, *path, false);
  }
}

void depfile_print(Arena *arena, FILE *out, StringVector outputs, const Source *source,
                   const char *target) {
  FOR_EACH (output, outputs) {
    fputs(output == outputs.items ? "" : " ", out);
    print_path(out, *output, true);
  }
  fputc(':', out);
  Source whole = source_with_named_files(arena, source);
  StringVector headers = distinct_headers(arena, &whole), library = {0};
  if (access(target, F_OK) == 0)
    PUSH(arena, &library, target);
  print_prerequisites(out, whole.files);
  print_prerequisites(out, library);
  print_prerequisites(out, headers);
  fputc('\n', out);
  // So that make goes on once a header is gone.
  FOR_EACH (header, headers) {
    fputc('\n', out);
    print_path(out, *header, true);
    fputs(":\n", out);
  }
}
