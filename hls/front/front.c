// Chooses a front end by the extension of the input files.
#include "front/front.h"

#include "support/file.h"

#include <strings.h>

typedef struct {
  const char *extension, *contents;
  Program (*read)(Arena *arena, const Source *source); // NULL for what systolic/ reads
  Listing (*list)(Arena *arena, const Source *source);
} InputKind;

static const InputKind input_kinds[] = {
    {".c", "C", read_c, list_c},
    {".dot", "a data-flow graph", read_dot, list_dot},
    {".gv", "a data-flow graph", read_dot, list_dot},
    {".ll", "LLVM IR", read_c, list_c},
    {".sure", "a system of recurrence equations", .read = NULL},
};

#define SUPPORTED_INPUTS                                                                           \
  "weft reads C (.c), LLVM IR (.ll), data-flow graphs and actor networks (.dot or .gv), "          \
  "recurrence equations (.sure) and SDF3 (.xml)"

static const InputKind *input_kind(const char *path) {
  Location file = {.file = path};
  for (const InputKind *kind = input_kinds; kind < input_kinds + COUNT_OF(input_kinds); kind++) {
    if (strcasecmp(path_extension(path), kind->extension) != 0)
      continue;
    if (!kind->read)
      fail_at(
          file,
          "%s is read alone, and drawn as its dependence graph\nleave out other files, and --kind",
          kind->contents);
    return kind;
  }
  fail_at(file, "cannot tell from its extension what this file holds\n" SUPPORTED_INPUTS);
}

bool is_llvm_file(const char *path) { return !strcasecmp(path_extension(path), ".ll"); }

bool is_c_file(const char *path) { return !strcasecmp(path_extension(path), ".c"); }

bool is_sure_file(const char *path) { return !strcasecmp(path_extension(path), ".sure"); }

bool is_dot_file(const char *path) {
  return !strcasecmp(path_extension(path), ".dot") || !strcasecmp(path_extension(path), ".gv");
}

static const InputKind *common_kind(const Source *source) {
  const char *first = source->files.items[0];
  const InputKind *kind = input_kind(first);
  FOR_EACH (path, source->files) {
    const InputKind *other = input_kind(*path);
    if (other->read != kind->read)
      fail_usage("%s is %s, but %s is %s\nbuild them one at a time", first, kind->contents, *path,
                 other->contents);
  }
  return kind;
}

Program read_program(Arena *arena, const Source *source) {
  return common_kind(source)->read(arena, source);
}

Listing read_listing(Arena *arena, const Source *source) {
  return common_kind(source)->list(arena, source);
}
