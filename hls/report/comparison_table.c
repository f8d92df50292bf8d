// A comparison as a table for a terminal.
#include "report/comparison.h"

#include "support/number.h"
#include "support/printable.h"
#include "support/text.h"

#include <string.h>

typedef const char *CellText(Arena *arena, const ComparisonRow *row);

typedef struct {
  const char *heading;
  unsigned kinds; // of comparison that have it, one bit each
  CellText *text; // or NULL for the number at `offset`
  size_t offset;
  bool is_text;        // and so aligned on the left
  bool needs_measures; // it is shown only beside measured figures
} Column;

const char *duration_text(Arena *arena, double nanoseconds) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  uint32_t unit = 0;
  for (; nanoseconds >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
    nanoseconds /= 1000;
  return text_format(arena, "%.3g %s", nanoseconds, units[unit]);
}

static bool depends_on_data(const ComparisonRow *row) {
  return !isnan(row->least_cycles) && row->least_cycles != row->most_cycles;
}

const char *comparison_time_text(Arena *arena, const ComparisonRow *row, double time) {
  if (!isfinite(time))
    return "-";
  const char *mark = !depends_on_data(row) ? "" : isnan(row->likely_cycles) ? ">=" : "~";
  return text_format(arena, "%s%s", mark, duration_text(arena, time));
}

static const char *shown(Arena *arena, const char *text) {
  return text ? text_printable(arena, text) : "-";
}

static const char *name_text(Arena *arena, const ComparisonRow *row) {
  return shown(arena, row->name);
}

static const char *top_text(Arena *arena, const ComparisonRow *row) {
  return shown(arena, row->top);
}

static const char *target_text(Arena *arena, const ComparisonRow *row) {
  return shown(arena, row->target);
}

static const char *clock_text(Arena *arena, const ComparisonRow *row) {
  return isnan(row->clock) ? "-" : text_format(arena, "%g ns", row->clock);
}

static const char *cycles_text(Arena *arena, const ComparisonRow *row) {
  if (isnan(row->least_cycles))
    return "endless";
  if (row->least_cycles == row->most_cycles)
    return text_format(arena, "%.0f", row->least_cycles);
  if (isnan(row->most_cycles))
    return text_format(arena, "%.0f+", row->least_cycles);
  return text_format(arena, "%.0f-%.0f", row->least_cycles, row->most_cycles);
}

static const char *time_text(Arena *arena, const ComparisonRow *row) {
  return comparison_time_text(arena, row, row->time);
}

static const char *estimated_time_text(Arena *arena, const ComparisonRow *row) {
  return comparison_time_text(arena, row, row->estimated_time);
}

enum {
  SCHEDULERS = 1 << BY_SCHEDULER,
  GOALS = 1 << BY_GOAL,
  TARGETS = 1 << BY_TARGET,
  STYLES = 1 << BY_STYLE,
  REPORTS = 1 << BY_REPORT,
  POINTS = 1 << BY_POINT,
  DESIGNS = GOALS | TARGETS | STYLES | REPORTS | POINTS,
};

#define NUMBER(member) .offset = offsetof(ComparisonRow, member)

static const Column columns[] = {
    {"scheduler", SCHEDULERS, name_text, .is_text = true},
    {"goal", GOALS, name_text, .is_text = true},
    {"target", TARGETS, name_text, .is_text = true},
    {"style", STYLES, name_text, .is_text = true},
    {"report", REPORTS, name_text, .is_text = true},
    {"point", POINTS, name_text, .is_text = true},
    {"top", REPORTS, top_text, .is_text = true},
    {"target", REPORTS, target_text, .is_text = true},
    {"clock", TARGETS | REPORTS | POINTS, .text = clock_text},
    {"steps", SCHEDULERS, NUMBER(steps)},
    {"cycles", SCHEDULERS | DESIGNS, .text = cycles_text},
    {"time", DESIGNS, .text = time_text},
    {"alu", SCHEDULERS, NUMBER(units[UNIT_ALU])},
    {"mul", SCHEDULERS, NUMBER(units[UNIT_MUL])},
    {"div", SCHEDULERS, NUMBER(units[UNIT_DIV])},
    {"registers", SCHEDULERS, NUMBER(registers)},
    {"mux-inputs", SCHEDULERS, NUMBER(multiplexer_inputs)},
    {"states", SCHEDULERS, NUMBER(states)},
    {"lut", DESIGNS, NUMBER(resources.lut)},
    {"ff", DESIGNS, NUMBER(resources.ff)},
    {"dsp", DESIGNS, NUMBER(resources.dsp)},
    {"bram", DESIGNS, NUMBER(resources.bram)},
    {"area", SCHEDULERS | DESIGNS, NUMBER(area)},
    {"est-time", POINTS, estimated_time_text, .needs_measures = true},
    {"est-area", POINTS, NUMBER(estimated_area), .needs_measures = true},
};

static const char *cell_text(Arena *arena, const Column *column, const ComparisonRow *row) {
  if (column->text)
    return column->text(arena, row);
  double number = *(const double *)((const char *)row + column->offset);
  return isfinite(number) ? text_format(arena, "%.0f", number) : "-";
}

// Adds the column to each line, the headings' first.
static void add_column(Arena *arena, StringVector *lines, const Column *column,
                       ComparisonRows rows) {
  StringVector cells = {0};
  PUSH(arena, &cells, column->heading);
  FOR_EACH (row, rows)
    PUSH(arena, &cells, cell_text(arena, column, row));
  uint32_t width = 0;
  FOR_EACH (cell, cells)
    width = MAX(width, text_columns(*cell));
  for (uint32_t line = 0; line < cells.count; line++) {
    int padding = (int)(width - text_columns(cells.items[line]));
    PUSH(arena, &lines[line],
         text_format(arena, "%*s%s%*s", column->is_text ? 0 : padding, "", cells.items[line],
                     column->is_text ? padding : 0, ""));
  }
}

static const char *remarks_text(Arena *arena, const ComparisonRow *row) {
  StringVector remarks = {0};
  if (row->is_measured)
    PUSH(arena, &remarks, "measured");
  if (row->period > row->clock)
    PUSH(arena, &remarks, text_format(arena, "needs %.2f ns", row->period));
  if (row->remark)
    PUSH(arena, &remarks, shown(arena, row->remark));
  return text_join(arena, remarks, ", ");
}

void comparison_print_table(Arena *arena, FILE *stream, const Comparison *comparison) {
  ComparisonRows rows = comparison->rows;
  bool has_measures = false;
  FOR_EACH (row, rows)
    has_measures |= row->is_measured;
  StringVector *lines = NEW_ARRAY(arena, StringVector, rows.count + 1);
  for (const Column *column = columns; column < columns + COUNT_OF(columns); column++)
    if (column->kinds >> comparison->kind & 1 && (has_measures || !column->needs_measures))
      add_column(arena, lines, column, rows);
  fprintf(stream, "%s\n", shown(arena, comparison->title));
  for (uint32_t line = 0; line <= rows.count; line++) {
    const char *remarks = line ? remarks_text(arena, &rows.items[line - 1]) : "";
    fprintf(stream, "%s%s%s\n", text_join(arena, lines[line], "  "), *remarks ? "  " : "", remarks);
  }
  FOR_EACH (row, rows)
    if (row->command)
      fprintf(stream, "%s%s  # %s\n", row == rows.items ? "\n" : "", row->command, row->name);
}
