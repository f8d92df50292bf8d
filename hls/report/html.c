// TOP.html: runtime/report.html, with each {{name}} filled in. All that comes from the user goes in
// as the escaped text of a <template>, where it can be nothing but text, whatever its bytes are.
#include "report/html_data.h"
#include "support/embedded.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define RUNTIME "hls/report/runtime/"

typedef struct {
  FILE *stream;
  char *text;
  size_t size;
} Capture;

static void capture_begin(Capture *capture) {
  capture->stream = open_memstream(&capture->text, &capture->size);
  ASSERT(capture->stream);
}

static void print_escaped(FILE *stream, const char *text) {
  while (*text) {
    size_t plain = strcspn(text, "<&");
    fwrite(text, 1, plain, stream);
    text += plain;
    if (*text)
      fputs(*text++ == '<' ? "&lt;" : "&amp;", stream);
  }
}

typedef enum {
  PIECE_VERILOG,
  PIECE_JSON,
  PIECE_SUMMARY,
  PIECE_DATA,
  PIECE_EXCERPTS,
  PIECE_COUNT
} Piece;

// A name is that of a piece, or of a file beside the template.
static void print_named(Arena *arena, FILE *stream, const char *name, const Capture *pieces) {
  static const char *const names[PIECE_COUNT] = {"verilog", "json", "summary", "data", "excerpts"};
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    if (strcmp(name, names[piece]) == 0) {
      print_escaped(stream, pieces[piece].text);
      return;
    }
  const char *text = embedded_text(text_format(arena, RUNTIME "%s", name));
  ASSERT(text);
  fputs(text, stream);
}

static void fill_template(Arena *arena, FILE *stream, const Capture *pieces) {
  const char *rest = embedded_text(RUNTIME "report.html");
  for (const char *open = strstr(rest, "{{"); open; open = strstr(rest, "{{")) {
    const char *name = open + strlen("{{"), *close = strstr(name, "}}");
    fwrite(rest, 1, (size_t)(open - rest), stream);
    print_named(arena, stream, text_copy(arena, name, (size_t)(close - name)), pieces);
    rest = close + strlen("}}");
  }
  fputs(rest, stream);
}

static void print_data(Arena *arena, const Report *report, const VerilogIndex *index,
                       Capture *pieces) {
  Excerpts excerpts = {.arena = arena};
  json_t *data = html_data(report, pieces[PIECE_VERILOG].text, index, &excerpts);
  json_dumpf(data, pieces[PIECE_DATA].stream, JSON_COMPACT);
  json_decref(data);
  excerpts_read(&excerpts);
  FOR_EACH (excerpt, excerpts.lines)
    fprintf(pieces[PIECE_EXCERPTS].stream, "%s\n", excerpt->text);
}

void report_print_files(FILE *verilog, FILE *json, FILE *html, const Report *report) {
  Arena *arena = arena_create();
  Capture pieces[PIECE_COUNT];
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    capture_begin(&pieces[piece]);
  VerilogIndex index = {.arena = arena};
  design_print_indexed_verilog(pieces[PIECE_VERILOG].stream, report->design, &index);
  fflush(pieces[PIECE_VERILOG].stream);
  report_print_json(pieces[PIECE_JSON].stream, report);
  report_print_summary(pieces[PIECE_SUMMARY].stream, report);
  if (!report->design->tasks)
    print_data(arena, report, &index, pieces);
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    fclose(pieces[piece].stream);
  fputs(pieces[PIECE_VERILOG].text, verilog);
  fputs(pieces[PIECE_JSON].text, json);
  fill_template(arena, html, pieces);
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    free(pieces[piece].text);
  arena_destroy(arena);
}
