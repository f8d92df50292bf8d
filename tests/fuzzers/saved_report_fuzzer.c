// A saved TOP.json as `weft compare` reads it, and each form in which its row is printed.
// seeds: tests/fuzzers/saved_report/*
#include "harness.h"

#include "report/comparison.h"

#include <stdlib.h>

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)text;
  static const Library known = {.name = "xc7", .weights = {1, 0.5, 100, 100}};
  Comparison comparison = {BY_REPORT, .title = "reports"};
  comparison_read_reports(arena, path, &known, &comparison.rows);
  for (ComparisonForm form = FORM_TABLE; form <= FORM_CHART; form++) {
    char *printed;
    size_t size;
    FILE *stream = open_memstream(&printed, &size);
    comparison_print(arena, stream, &comparison, form);
    fclose(stream);
    if (form == FORM_JSON) {
      json_t *read_back = json_loads(printed, 0, NULL);
      ASSERT(json_array_size(json_object_get(read_back, "rows")) == 1);
      json_decref(read_back);
    }
    free(printed);
  }
}
