#include "cli/dependencies.h"

#include "front/c_includes.h"
#include "support/map.h"

#include <string.h>

typedef struct {
  Arena *arena;
  StringVector paths;
  StringMap seen;
} Dependencies;

static void add_paths(Dependencies *dependencies, StringVector paths) {
  FOR_EACH (path, paths)
    if ((*string_map_slot(dependencies->arena, &dependencies->seen, *path))++ == 0)
      PUSH(dependencies->arena, &dependencies->paths, *path);
}

StringVector find_dependencies(const Request *request) {
  Dependencies dependencies = {.arena = request->arena};
  Source source = request->source;
  add_paths(&dependencies, source.files);
  add_paths(&dependencies, request->network.c_files);
  add_paths(&dependencies, (StringVector){&source.profile, source.profile != NULL, 1});
  source.files = dependencies.paths;
  add_paths(&dependencies, *request->files_read);
  add_paths(&dependencies, source_includes(request->arena, &source));
  return dependencies.paths;
}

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

void depfile_print(FILE *out, StringVector outputs, StringVector dependencies,
                   const Source *source) {
  FOR_EACH (output, outputs) {
    fputs(output == outputs.items ? "" : " ", out);
    print_path(out, *output, true);
  }
  fputc(':', out);
  FOR_EACH (path, dependencies) {
    fputs(" \\\n  ", out);
    print_path(out, *path, false);
  }
  fputc('\n', out);
  // So that make goes on once a file that the sources named is gone.
  for (uint32_t index = source->files.count; index < dependencies.count; index++) {
    fputc('\n', out);
    print_path(out, dependencies.items[index], true);
    fputs(":\n", out);
  }
}
