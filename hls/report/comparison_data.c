// A comparison for other programs: one table of fields gives the CSV's columns and the JSON's keys.
#include "report/comparison.h"

#include "report/json_values.h"
#include "support/printable.h"
#include "support/text.h"

#include <string.h>

typedef enum { FIELD_TEXT, FIELD_NUMBER, FIELD_FLAG } FieldKind;

typedef struct {
  const char *key;
  FieldKind kind;
  size_t offset;
} Field;

#define AT(member) offsetof(ComparisonRow, member)

static const Field fields[] = {
    {"name", FIELD_TEXT, AT(name)},
    {"top", FIELD_TEXT, AT(top)},
    {"target", FIELD_TEXT, AT(target)},
    {"clock_ns", FIELD_NUMBER, AT(clock)},
    {"period_ns", FIELD_NUMBER, AT(period)},
    {"min_cycles", FIELD_NUMBER, AT(least_cycles)},
    {"max_cycles", FIELD_NUMBER, AT(most_cycles)},
    {"likely_cycles", FIELD_NUMBER, AT(likely_cycles)},
    {"time_ns", FIELD_NUMBER, AT(time)},
    {"area", FIELD_NUMBER, AT(area)},
    {"lut", FIELD_NUMBER, AT(resources.lut)},
    {"ff", FIELD_NUMBER, AT(resources.ff)},
    {"dsp", FIELD_NUMBER, AT(resources.dsp)},
    {"bram", FIELD_NUMBER, AT(resources.bram)},
    {"measured", FIELD_FLAG, AT(is_measured)},
    {"estimated_time_ns", FIELD_NUMBER, AT(estimated_time)},
    {"estimated_area", FIELD_NUMBER, AT(estimated_area)},
    {"steps", FIELD_NUMBER, AT(steps)},
    {"states", FIELD_NUMBER, AT(states)},
    {"alu", FIELD_NUMBER, AT(units[UNIT_ALU])},
    {"mul", FIELD_NUMBER, AT(units[UNIT_MUL])},
    {"div", FIELD_NUMBER, AT(units[UNIT_DIV])},
    {"routine", FIELD_NUMBER, AT(units[UNIT_ROUTINE])},
    {"registers", FIELD_NUMBER, AT(registers)},
    {"mux_inputs", FIELD_NUMBER, AT(multiplexer_inputs)},
    {"remark", FIELD_TEXT, AT(remark)},
    {"command", FIELD_TEXT, AT(command)},
};

#define FOR_EACH_FIELD(field)                                                                      \
  for (const Field *field = fields; field < fields + COUNT_OF(fields); field++)
#define VALUE(Type, row, field) (*(Type *)((char *)(row) + (field)->offset))

enum { STYLE = JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) };

ComparisonRow comparison_row_from_json(Arena *arena, const json_t *object) {
  ComparisonRow row = {0};
  FOR_EACH_FIELD (field) {
    const json_t *value = json_object_get(object, field->key);
    if (field->kind == FIELD_NUMBER)
      VALUE(double, &row, field) = json_is_number(value) ? json_number_value(value) : NAN;
    else if (field->kind == FIELD_FLAG)
      VALUE(bool, &row, field) = json_is_true(value);
    else if (json_is_string(value))
      VALUE(const char *, &row, field) = text_format(arena, "%s", json_string_value(value));
  }
  return row;
}

ComparisonRow comparison_blank_row(void) { return comparison_row_from_json(NULL, NULL); }

json_t *comparison_row_json(Arena *arena, const ComparisonRow *row) {
  json_t *object = json_object();
  FOR_EACH_FIELD (field) {
    json_object_set_new(object, field->key,
                        field->kind == FIELD_NUMBER ? number_json(VALUE(double, row, field))
                        : field->kind == FIELD_FLAG
                            ? json_boolean(VALUE(bool, row, field))
                            : text_json(arena, VALUE(const char *, row, field)));
  }
  return object;
}

static json_t *rows_json(Arena *arena, ComparisonRows rows) {
  json_t *list = json_array();
  FOR_EACH (row, rows)
    json_array_append_new(list, comparison_row_json(arena, row));
  return list;
}

static void print_json(FILE *stream, json_t *value) {
  json_dumpf(value, stream, STYLE);
  fputc('\n', stream);
  json_decref(value);
}

void comparison_print_figures(Arena *arena, FILE *stream, const Report *report) {
  ComparisonRow row = comparison_row(report);
  print_json(stream, comparison_row_json(arena, &row));
}

void comparison_print_json(Arena *arena, FILE *stream, const Comparison *comparison) {
  json_t *whole = json_pack("{soso}", "title", text_json(arena, comparison->title), "rows",
                            rows_json(arena, comparison->rows));
  if (comparison->kind == BY_POINT)
    json_object_set_new(whole, "others", rows_json(arena, comparison->others));
  print_json(stream, whole);
}

// A spreadsheet runs a cell that starts as a formula does, even in quotes, but not after a `'`.
static void print_csv_text(Arena *arena, FILE *stream, const char *text) {
  fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", stream);
  for (const char *at = text_printable(arena, text); *at; at++) {
    if (*at == '"')
      fputc('"', stream);
    fputc(*at, stream);
  }
  fputc('"', stream);
}

static void print_csv_cell(Arena *arena, FILE *stream, const ComparisonRow *row,
                           const Field *field) {
  if (field->kind == FIELD_FLAG)
    fputs(VALUE(bool, row, field) ? "true" : "false", stream);
  else if (field->kind == FIELD_NUMBER && isfinite(VALUE(double, row, field)))
    fprintf(stream, "%.15g", VALUE(double, row, field));
  else if (field->kind == FIELD_TEXT && VALUE(const char *, row, field))
    print_csv_text(arena, stream, VALUE(const char *, row, field));
}

void comparison_print_csv(Arena *arena, FILE *stream, const Comparison *comparison) {
  FOR_EACH_FIELD (field)
    fprintf(stream, "%s%s", field == fields ? "" : ",", field->key);
  fputc('\n', stream);
  FOR_EACH (row, comparison->rows) {
    FOR_EACH_FIELD (field) {
      fputs(field == fields ? "" : ",", stream);
      print_csv_cell(arena, stream, row, field);
    }
    fputc('\n', stream);
  }
}
