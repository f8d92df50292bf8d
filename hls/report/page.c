#include "report/page.h"

#include "support/embedded.h"
#include "support/file.h"
#include "support/text.h"

#include <string.h>

static void print_escaped(FILE *stream, const char *text) {
  while (*text) {
    size_t plain = strcspn(text, "<&");
    fwrite(text, 1, plain, stream);
    text += plain;
    if (*text)
      fputs(*text++ == '<' ? "&lt;" : "&amp;", stream);
  }
}

static const char *runtime_text(Arena *arena, const char *name) {
  const char *text = embedded_text(text_format(arena, "hls/report/runtime/%s", name));
  ASSERT(text);
  return text;
}

static void print_named(Arena *arena, FILE *stream, const char *name, const PagePiece *pieces,
                        size_t piece_count) {
  for (const PagePiece *piece = pieces; piece < pieces + piece_count; piece++)
    if (strcmp(name, piece->name) == 0) {
      print_escaped(stream, piece->text);
      return;
    }
  if (strcmp(path_extension(name), ".html") == 0)
    page_print(stream, name, pieces, piece_count);
  else
    fputs(runtime_text(arena, name), stream);
}

void page_print(FILE *stream, const char *page, const PagePiece *pieces, size_t piece_count) {
  Arena *arena = arena_create();
  const char *rest = runtime_text(arena, page);
  for (const char *open = strstr(rest, "{{"); open; open = strstr(rest, "{{")) {
    const char *name = open + strlen("{{"), *close = strstr(name, "}}");
    fwrite(rest, 1, (size_t)(open - rest), stream);
    print_named(arena, stream, text_copy(arena, name, (size_t)(close - name)), pieces, piece_count);
    rest = close + strlen("}}");
  }
  fputs(rest, stream);
  arena_destroy(arena);
}
