// TOP.html, which holds the other outputs too.
#include "report/html_data.h"
#include "report/page.h"

#include <stdlib.h>

typedef struct {
  FILE *stream;
  char *text;
  size_t size;
} Capture;

static void capture_begin(Capture *capture) {
  capture->stream = open_memstream(&capture->text, &capture->size);
  ASSERT(capture->stream);
}

typedef enum {
  PIECE_VERILOG,
  PIECE_JSON,
  PIECE_SUMMARY,
  PIECE_DATA,
  PIECE_EXCERPTS,
  PIECE_COUNT
} Piece;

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
  print_data(arena, report, &index, pieces);
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    fclose(pieces[piece].stream);
  fputs(pieces[PIECE_VERILOG].text, verilog);
  fputs(pieces[PIECE_JSON].text, json);
  static const char *const names[PIECE_COUNT] = {"verilog", "json", "summary", "data", "excerpts"};
  PagePiece texts[PIECE_COUNT];
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    texts[piece] = (PagePiece){names[piece], pieces[piece].text};
  page_print(html, "report.html", texts, PIECE_COUNT);
  for (Piece piece = 0; piece < PIECE_COUNT; piece++)
    free(pieces[piece].text);
  arena_destroy(arena);
}
