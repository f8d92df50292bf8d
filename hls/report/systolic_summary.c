// The lines of the summary about a system of recurrences, which retell its JSON.
#include "report/long_lines.h"
#include "report/systolic.h"
#include "support/json.h"
#include "support/text.h"
#include "systolic/mapping_text.h"

enum { MOST_LINES = 12 }; // under one heading

static long long number_at(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static const char *joined(Arena *arena, const json_t *list, const char *separator) {
  StringVector parts = {0};
  for (size_t index = 0; index < json_array_size(list); index++) {
    const json_t *item = json_array_get(list, index);
    PUSH(arena, &parts,
         json_is_string(item) ? json_string_value(item)
                              : text_format(arena, "%lld", json_integer_value(item)));
  }
  return text_join(arena, parts, separator);
}

static void print_lines(Arena *arena, FILE *stream, const char *heading, StringVector lines) {
  for (uint32_t line = 0; line < lines.count && line < MOST_LINES; line++) {
    fprintf(stream, "  %-8s ", line ? "" : heading);
    print_long_line(arena, stream, lines.items[line]);
  }
  if (lines.count > MOST_LINES)
    fprintf(stream, "           and %u more in the JSON report\n", lines.count - MOST_LINES);
}

static void print_class(FILE *stream, const json_t *whole) {
  fprintf(stream, "  class    %s%s", member_text(whole, "class"),
          json_is_true(json_object_get(whole, "given")) ? ", as given" : "");
  long long steps = number_at(whole, "steps");
  if (steps)
    fprintf(stream, ", %lld step%s", steps, steps == 1 ? "" : "s");
  fprintf(stream, "\n");
}

static void print_variables(Arena *arena, FILE *stream, const json_t *whole) {
  const json_t *variables = json_object_get(whole, "variables");
  StringVector times = {0}, moduli = {0};
  const char *place = "";
  for (size_t index = 0; index < json_array_size(variables); index++) {
    const json_t *variable = json_array_get(variables, index);
    if (!json_object_get(variable, "basis"))
      continue;
    const char *name = member_text(variable, "name");
    const char *indices = joined(arena, json_object_get(variable, "indices"), ", ");
    const char *words = joined(arena, json_object_get(variable, "moduli"), " x ");
    PUSH(arena, &times,
         text_format(arena, "%s at %s", subscripted(arena, name, indices),
                     member_text(variable, "time")));
    PUSH(arena, &moduli, text_format(arena, "%s %s", name, *words ? words : "1"));
    place = *place ? place : member_text(variable, "place");
  }
  print_lines(arena, stream, "time", times);
  if (*place)
    fprintf(stream, "  place    cell (%s), by projection along (%s)\n", place,
            joined(arena, json_object_get(whole, "projection"), ", "));
  if (moduli.count && json_is_null(json_object_get(whole, "array"))) {
    fprintf(stream, "  storage  ");
    print_long_line(arena, stream, text_join(arena, moduli, ", "));
  }
}

static void print_equations(Arena *arena, FILE *stream, const json_t *equations) {
  StringVector lines = {0};
  for (size_t index = 0; index < json_array_size(equations); index++) {
    const json_t *equation = json_array_get(equations, index);
    const char *domain = member_text(equation, "domain");
    PUSH(arena, &lines,
         text_format(arena, "%s%s%s", member_text(equation, "equation"), *domain ? "  for " : "",
                     domain));
  }
  print_lines(arena, stream, "basis", lines);
}

static void print_array(Arena *arena, FILE *stream, const json_t *whole) {
  const json_t *array = json_object_get(whole, "array");
  if (json_is_object(array))
    fprintf(stream, "  array    %lld x %lld cells, %s tiles, %lld steps, %.0f%% utilization\n",
            number_at(array, "rows"), number_at(array, "columns"),
            joined(arena, json_object_get(array, "tiles"), " x "), number_at(array, "steps"),
            100 * json_number_value(json_object_get(array, "utilization")));
  else if (*member_text(whole, "why_no_array"))
    fprintf(stream, "  array    none, so loops: %s\n", member_text(whole, "why_no_array"));
}

void systolic_print_analysis(FILE *stream, Arena *arena, const struct Systolic *systolic) {
  json_t *whole = systolic_json(systolic);
  print_class(stream, whole);
  print_variables(arena, stream, whole);
  print_equations(arena, stream, json_object_get(whole, "equations"));
  print_array(arena, stream, whole);
  json_decref(whole);
}
