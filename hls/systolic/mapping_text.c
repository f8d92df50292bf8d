// Reads and prints affine functions.
#include "systolic/mapping_text.h"

#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <isl/point.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 32, LARGEST_COEFFICIENT = 1 << 30 };

typedef struct {
  const System *system;
  VariableId variable;
  const char *at;
  Form form;
} FormReader;

size_t name_length(const char *text) {
  size_t length = 0;
  if (!isdigit((unsigned char)*text))
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
      length++;
  return length;
}

static bool is_name(const char *name, const char *text, size_t length) {
  return name && strlen(name) == length && memcmp(name, text, length) == 0;
}

VariableId variable_named(const System *system, const char *name, size_t length) {
  VariableId found = system->variables.count;
  for (VariableId variable = found; variable--;)
    if (is_name(system->variables.items[variable].name, name, length) &&
        (found == system->variables.count || !variable_is_local(system, found)))
      found = variable;
  return found;
}

static bool accept(FormReader *reader, char wanted) {
  while (isspace((unsigned char)*reader->at))
    reader->at++;
  bool is_there = *reader->at == wanted;
  reader->at += is_there;
  return is_there;
}

// Of the index or parameter that is next, or 0.
static uint32_t read_column(FormReader *reader) {
  const System *system = reader->system;
  StringVector indices = system->variables.items[reader->variable].indices;
  size_t length = name_length(reader->at);
  uint32_t first = first_index_column(system), column = first + indices.count;
  while (--column &&
         !is_name(column < first ? isl_set_get_dim_name(system->context, isl_dim_param, column - 1)
                                 : indices.items[column - first],
                  reader->at, length)) {
  }
  reader->at += column ? length : 0;
  return column;
}

static bool read_factor(FormReader *reader, int64_t *factor) {
  char *end;
  int64_t number = strtoll(reader->at, &end, 10);
  if (number > LARGEST_COEFFICIENT || llabs(number * *factor) > LARGEST_COEFFICIENT)
    return false;
  *factor *= number;
  reader->at = end;
  return true;
}

static bool read_sum(FormReader *reader, int64_t factor, uint32_t depth);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_NESTING
static bool read_term(FormReader *reader, int64_t factor, uint32_t depth) {
  accept(reader, '+');
  bool is_complete = isdigit((unsigned char)*reader->at);
  if (is_complete && !read_factor(reader, &factor))
    return false;
  if (is_complete && accept(reader, '*'))
    is_complete = false;
  if (accept(reader, '('))
    return depth < DEEPEST_NESTING && read_sum(reader, factor, depth + 1) && accept(reader, ')');
  uint32_t column = read_column(reader);
  if (column && accept(reader, '*')) {
    accept(reader, '+');
    if (!isdigit((unsigned char)*reader->at) || !read_factor(reader, &factor))
      return false;
  }
  reader->form[column] += factor;
  return column || is_complete;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_NESTING
static bool read_sum(FormReader *reader, int64_t factor, uint32_t depth) {
  bool is_negative = accept(reader, '-');
  do {
    if (!read_term(reader, is_negative ? -factor : factor, depth))
      return false;
    is_negative = accept(reader, '-');
  } while (is_negative || accept(reader, '+'));
  return true;
}

Forms read_forms(Arena *arena, const System *system, VariableId variable, const char **text) {
  FormReader reader = {system, variable, *text, NULL};
  Forms forms = {0};
  bool is_read;
  do {
    reader.form = NEW_ARRAY(arena, int64_t, column_count(system, variable));
    PUSH(arena, &forms, reader.form);
    is_read = read_sum(&reader, 1, 0);
  } while (is_read && accept(&reader, ','));
  *text = reader.at;
  return is_read ? forms : (Forms){0};
}

// Takes the coefficient. The name is empty for the constant.
static const char *with_term(Arena *arena, const char *sum, isl_val *coefficient,
                             const char *name) {
  long value = isl_val_get_num_si(coefficient);
  isl_val_free(coefficient);
  if (!value)
    return sum;
  const char *plus = *sum ? " + " : "", *minus = *sum ? " - " : "-";
  const char *factor = labs(value) == 1 && *name ? "" : text_format(arena, "%ld", labs(value));
  return text_format(arena, "%s%s%s%s", sum, value < 0 ? minus : plus, factor, name);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as divisions nest
const char *function_text(Arena *arena, isl_aff *function, StringVector names) {
  isl_val *denominator = isl_aff_get_denominator_val(function);
  long divisor = isl_val_get_num_si(denominator);
  isl_aff *whole = isl_aff_scale_val(isl_aff_copy(function), denominator);
  const char *sum = "";
  for (uint32_t index = 0; index < names.count; index++)
    sum = with_term(arena, sum, isl_aff_get_coefficient_val(whole, isl_dim_in, (int)index),
                    names.items[index]);
  for (int index = 0; index < isl_aff_dim(whole, isl_dim_div); index++) {
    isl_val *coefficient = isl_aff_get_coefficient_val(whole, isl_dim_div, index);
    if (isl_val_is_zero(coefficient)) {
      isl_val_free(coefficient);
      continue;
    }
    isl_aff *quotient = isl_aff_get_div(whole, index);
    sum = with_term(arena, sum, coefficient,
                    text_format(arena, "floor(%s)", function_text(arena, quotient, names)));
    isl_aff_free(quotient);
  }
  for (int index = 0; index < isl_aff_dim(whole, isl_dim_param); index++)
    sum = with_term(arena, sum, isl_aff_get_coefficient_val(whole, isl_dim_param, index),
                    isl_aff_get_dim_name(whole, isl_dim_param, (unsigned)index));
  sum = with_term(arena, sum, isl_aff_get_constant_val(whole), "");
  isl_aff_free(whole);
  if (divisor != 1)
    return text_format(arena, strchr(sum, ' ') ? "(%s)/%ld" : "%s/%ld", sum, divisor);
  return *sum ? sum : "0";
}

const char *functions_text(Arena *arena, isl_multi_aff *functions, StringVector names) {
  StringVector parts = {0};
  for (int index = 0; index < isl_multi_aff_size(functions); index++) {
    isl_aff *function = isl_multi_aff_get_at(functions, index);
    PUSH(arena, &parts, function_text(arena, function, names));
    isl_aff_free(function);
  }
  return text_join(arena, parts, ", ");
}

const char *numbers_text(Arena *arena, const int64_t *numbers, uint32_t count) {
  StringVector parts = {0};
  for (uint32_t index = 0; index < count; index++)
    PUSH(arena, &parts, text_format(arena, "%" PRId64, numbers[index]));
  return text_join(arena, parts, ", ");
}

const char *subscripted(Arena *arena, const char *name, const char *subscripts) {
  return *subscripts ? text_format(arena, "%s[%s]", name, subscripts) : name;
}

const char *point_text(Arena *arena, const System *system, isl_set *point) {
  uint32_t count = (uint32_t)isl_set_dim(point, isl_dim_set);
  int64_t *numbers = NEW_ARRAY(arena, int64_t, count + 1);
  isl_point *sample = isl_set_sample_point(isl_set_copy(point));
  for (uint32_t index = 0; index < count; index++)
    numbers[index] =
        whole_number(system, isl_point_get_coordinate_val(sample, isl_dim_set, (int)index));
  isl_point_free(sample);
  const char *name = isl_set_get_tuple_name(point);
  return subscripted(arena, text_format(arena, "%s", name ? name : ""),
                     numbers_text(arena, numbers, count));
}

const char *dependence_label(Arena *arena, const System *system, const Dependence *dependence) {
  const Variable *reader = &system->variables.items[dependence->reader];
  const Variable *read = &system->variables.items[dependence->read];
  if (!read->indices.count)
    return "";
  if (dependence->distance && reader->kind == VARIABLE_LOCAL && read->kind == VARIABLE_LOCAL)
    return text_format(arena, "(%s)",
                       numbers_text(arena, dependence->distance, read->indices.count));
  return text_format(arena, "[%s]", functions_text(arena, dependence->point, reader->indices));
}
