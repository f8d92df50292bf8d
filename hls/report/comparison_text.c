// A comparison as a table for a terminal.
#include "report/comparison.h"

#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static const char *const headings[] = {"scheduler", "steps",     "cycles",     "alu",    "mul",
                                       "div",       "registers", "mux-inputs", "states", "area"};

enum { COLUMN_COUNT = COUNT_OF(headings) };

typedef struct {
  const char *cells[COLUMN_COUNT], *remark;
} Line;

static const char *cycles_text(Arena *arena, const ComparisonRow *row) {
  if (row->least_cycles == UNKNOWN_CYCLES)
    return "endless";
  if (row->least_cycles == row->most_cycles)
    return text_format(arena, "%" PRIu64, row->least_cycles);
  if (row->most_cycles == UNKNOWN_CYCLES)
    return text_format(arena, "%" PRIu64 "+", row->least_cycles);
  return text_format(arena, "%" PRIu64 "-%" PRIu64, row->least_cycles, row->most_cycles);
}

static const char *count_text(Arena *arena, uint32_t count) {
  return text_format(arena, "%u", count);
}

static Line row_line(Arena *arena, const ComparisonRow *row) {
  return (Line){{row->name, count_text(arena, row->steps), cycles_text(arena, row),
                 count_text(arena, row->units[UNIT_ALU]), count_text(arena, row->units[UNIT_MUL]),
                 count_text(arena, row->units[UNIT_DIV]), count_text(arena, row->registers),
                 count_text(arena, row->multiplexer_inputs), count_text(arena, row->states),
                 text_format(arena, "%.0f", row->area)},
                row->remark};
}

void comparison_print(FILE *stream, Comparison rows) {
  Arena *arena = arena_create();
  VECTOR(Line) lines = {0};
  PUSH(arena, &lines, (Line){0});
  memcpy((void *)lines.items->cells, (const void *)headings, sizeof headings);
  FOR_EACH (row, rows)
    PUSH(arena, &lines, row_line(arena, row));
  int widths[COLUMN_COUNT] = {0};
  FOR_EACH (line, lines)
    for (uint32_t column = 0; column < COLUMN_COUNT; column++)
      widths[column] = MAX(widths[column], (int)strlen(line->cells[column]));
  FOR_EACH (line, lines) {
    fprintf(stream, "%-*s", widths[0], line->cells[0]);
    for (uint32_t column = 1; column < COLUMN_COUNT; column++)
      fprintf(stream, "  %*s", widths[column], line->cells[column]);
    fprintf(stream, "%s%s\n", line->remark ? "  " : "", line->remark ? line->remark : "");
  }
  arena_destroy(arena);
}
