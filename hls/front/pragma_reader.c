#include "front/pragma_reader.h"

#include "front/c_compile.h"
#include "front/c_types.h"
#include "front/pragma_places.h"

#include <string.h>

typedef struct {
  CXTranslationUnit parsed;
  bool has_pragma, has_subject;
} Mentions;

static void note_mentions(Mentions *mentions, const char *text) {
  mentions->has_pragma |= strcasestr(text, "pragma") != NULL;
  mentions->has_subject |= strcasestr(text, "hls") || strcasestr(text, "unroll");
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Mentions *mentions = data;
  if (clang_Location_isInSystemHeader(clang_getLocationForOffset(mentions->parsed, file, 0)))
    return;
  size_t size = 0;
  const char *text = clang_getFileContents(mentions->parsed, file, &size);
  for (size_t at = 0; text && at < size; at += strlen(text + at) + 1) // clang skips a NUL
    note_mentions(mentions, text + at);
}

static bool may_have_pragmas(const Source *source, CXTranslationUnit parsed) {
  Mentions mentions = {.parsed = parsed};
  clang_getInclusions(parsed, note_file, &mentions);
  FOR_EACH (flag, source->compiler_flags)
    note_mentions(&mentions, *flag);
  return mentions.has_pragma && mentions.has_subject;
}

// As from a header that another file includes too.
static bool is_among(DirectiveVector known, const Directive *directive) {
  FOR_EACH (other, known)
    if (locations_share_line(other->location, directive->location) &&
        !strcmp(other->text, directive->text))
      return true;
  return false;
}

void read_preprocessed_pragmas(Arena *arena, char *text, CXIndex index, CXTranslationUnit parsed,
                               DirectiveVector *directives) {
  ProbedFile file = probe_pragmas(arena, index, text);
  if (!file.parsed)
    return;
  place_pragmas(arena, &file, parsed);
  DirectiveVector earlier = *directives;
  FOR_EACH (pragma, file.pragmas) {
    CXSourceLocation place = pragma_place(&file, pragma);
    pragma->directive.location = source_location(arena, place);
    pragma->directive.location.column = 0;
    pragma_finish(arena, pragma);
    if (!clang_Location_isInSystemHeader(place) && !is_among(earlier, &pragma->directive))
      PUSH(arena, directives, pragma->directive);
  }
  clang_disposeTranslationUnit(file.parsed);
}

void read_pragmas(Arena *arena, const Source *source, const char *file, CXIndex index,
                  CXTranslationUnit parsed, DirectiveVector *directives) {
  if (!may_have_pragmas(source, parsed))
    return;
  Command command = clang_for_synthesis(arena, source);
  command_add(arena, &command, "-E", "-dD", file, NULL);
  CommandResult result = command_run(arena, &command);
  if (result.status)
    fail_at((Location){.file = file}, "clang could not preprocess this file");
  read_preprocessed_pragmas(arena, result.output, index, parsed, directives);
}
