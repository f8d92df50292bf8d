#include "systolic/sure_terms.h"

#include "support/number.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_among(const char *word, const char *const *words) {
  while (*words && strcmp(word, *words) != 0)
    words++;
  return *words != NULL;
}

#define IS_AMONG(word, ...) is_among(word, (const char *const[]){__VA_ARGS__, NULL})

bool term_is(const Term *term, const char *symbol) {
  return term->kind == TERM_OPERATOR && !strcmp(term->text, symbol);
}

bool term_compares(const Term *term) {
  return term->kind == TERM_OPERATOR && IS_AMONG(term->text, "<", "<=", ">", ">=", "==", "!=");
}

static ValueType promote(ValueType type) { return type.width < INT_TYPE.width ? INT_TYPE : type; }

static ValueType float_type(bool is_single) {
  return (ValueType){.width = is_single ? 32 : 64, .size = is_single ? 4 : 8, .is_float = true};
}

ValueType common_type(ValueType first, ValueType second) {
  if (first.is_float != second.is_float)
    return first.is_float ? first : second;
  first = promote(first);
  second = promote(second);
  if (first.width != second.width)
    return first.width > second.width ? first : second;
  return first.is_signed ? second : first;
}

bool is_same_type(ValueType first, ValueType second) {
  return first.width == second.width && first.is_signed == second.is_signed &&
         first.is_float == second.is_float;
}

static bool read_integer(Term *term) {
  char *suffix;
  errno = 0;
  uint64_t value = strtoull(term->text, &suffix, 0);
  bool is_unsigned = strpbrk(suffix, "uU"), is_decimal = *term->text != '0';
  const char *longs = suffix + (*suffix == 'u' || *suffix == 'U');
  size_t count = strspn(longs, *longs == 'l' ? "l" : "L");
  if (errno || count > 2 || strlen(suffix) != count + is_unsigned)
    return false;
  uint32_t width = count || value > (is_unsigned || !is_decimal ? UINT32_MAX : INT32_MAX) ? 64 : 32;
  term->type = (ValueType){
      .width = width, .size = width / 8, .is_signed = !is_unsigned && value <= low_mask(width - 1)};
  term->value = (int64_t)MIN(value, INT64_MAX);
  return true;
}

static bool read_float(Term *term) {
  char *suffix;
  (void)strtod(term->text, &suffix);
  term->type = float_type(*suffix != '\0');
  bool is_hexadecimal = !strncasecmp(term->text, "0x", 2);
  return strpbrk(term->text, is_hexadecimal ? "pP" : ".eE") && IS_AMONG(suffix, "", "f", "F");
}

static void settle_number(Term *term) {
  if (*term->text == '\'') {
    term->type = INT_TYPE;
    term->value = (unsigned char)term->text[1];
  } else if (!read_integer(term) && !read_float(term)) {
    fail_at(term->location,
            "'%s' is not a number of at most 64 bits as C writes one\na product needs its *, as in "
            "2 * i",
            term->text);
  }
}

static ValueType operator_type(const Term *term) {
  ValueType first = term->operands.items[0]->type, last = LAST(term->operands)->type;
  if (term_is(term, "?"))
    return common_type(term->operands.items[1]->type, last);
  if (term_compares(term) || IS_AMONG(term->text, "!", "&&", "||"))
    return INT_TYPE;
  if ((first.is_float || last.is_float) && !IS_AMONG(term->text, "+", "-", "*", "/"))
    fail_at(term->location, "'%s' takes integers, and here has a floating-point operand",
            term->text);
  return IS_AMONG(term->text, "<<", ">>") ? promote(first) : common_type(first, last);
}

static bool is_extremum(const Term *term) { return IS_AMONG(term->text, "min", "max"); }

static ValueType call_type(const Term *term) {
  bool is_single = IS_AMONG(term->text, "fabsf", "sqrtf", "floorf", "ceilf");
  bool is_of_library = is_single || IS_AMONG(term->text, "fabs", "sqrt", "floor", "ceil");
  if (!is_of_library && !is_extremum(term) && strcmp(term->text, "abs") != 0)
    fail_at(term->location,
            "unknown function '%s'\nthe functions are min, max, abs, and fabs, sqrt, floor and "
            "ceil with or without an f; a reduction is sum(k : 0 <= k < N; ...)",
            term->text);
  if (is_extremum(term) != (term->operands.count > 1))
    fail_at(term->location, "'%s' takes %s", term->text,
            is_extremum(term) ? "two or more arguments" : "one argument");
  ValueType type = INT_TYPE;
  FOR_EACH (operand, term->operands)
    type = common_type(type, (*operand)->type);
  return is_of_library ? float_type(is_single) : type;
}

void term_settle_type(Term *term) {
  if (term->kind == TERM_NUMBER)
    settle_number(term);
  else if (term->kind == TERM_OPERATOR)
    term->type = operator_type(term);
  else if (term->kind == TERM_CALL)
    term->type = call_type(term);
  else if (term->kind == TERM_ELSE)
    term->type = common_type(term->operands.items[0]->type, LAST(term->operands)->type);
  else if (term->kind == TERM_REDUCTION)
    term->type = promote(LAST(term->operands)->type);
  if (term->kind == TERM_REDUCTION && !is_extremum(term) && !IS_AMONG(term->text, "sum", "product"))
    fail_at(term->location, "unknown reduction '%s'\nthe reductions are sum, product, min and max",
            term->text);
}

const char *c_type(Arena *arena, ValueType type) {
  if (type.is_float)
    return type.size == sizeof(float) ? "float" : "double";
  return type.width == 1
             ? "_Bool"
             : text_format(arena, "__%sINT%u_TYPE__", type.is_signed ? "" : "U", type.width);
}

const char *c_preamble(void) {
  return "double fabs(double), sqrt(double), floor(double), ceil(double);\n"
         "float fabsf(float), sqrtf(float), floorf(float), ceilf(float);\n";
}

static const char *c_extremum(Arena *arena, const Term *term, const char *first,
                              const char *second) {
  return text_format(arena, "({ %s a = %s, b = %s; b %c a ? b : a; })", c_type(arena, term->type),
                     first, second, strcmp(term->text, "min") ? '>' : '<');
}

static const char *c_call(Arena *arena, const Term *term, StringVector operands) {
  const char *text = operands.items[0];
  if (!strcmp(term->text, "abs"))
    return text_format(arena, "({ %s a = %s; a <= 0 ? 0 - a : a; })", c_type(arena, term->type),
                       text);
  if (!is_extremum(term))
    return text_format(arena, "%s(%s)", term->text, text);
  for (uint32_t index = 1; index < operands.count; index++)
    text = c_extremum(arena, term, text, operands.items[index]);
  return text;
}

static const char *c_operator(Arena *arena, const char *symbol, StringVector operands) {
  const char *const *items = operands.items;
  return operands.count == 1   ? text_format(arena, "(%s%s)", symbol, items[0])
         : operands.count == 2 ? text_format(arena, "(%s %s %s)", items[0], symbol, items[1])
                               : text_format(arena, "(%s ? %s : %s)", items[0], items[1], items[2]);
}

const char *term_c_text(Arena *arena, const Term *term, TermSpeller *spell, void *context) {
  if (term->kind == TERM_NUMBER)
    return term->text;
  if (term->kind == TERM_PARAMETER)
    return text_format(arena, "(%" PRId64 ")", term->value);
  if (term->kind == TERM_INDEX)
    return text_format(arena, "i%u", term->number);
  if (term->kind == TERM_READ || term->kind == TERM_ELSE || term->kind == TERM_REDUCTION)
    return spell(context, term);
  StringVector operands = {0};
  FOR_EACH (operand, term->operands)
    PUSH(arena, &operands, term_c_text(arena, *operand, spell, context));
  ASSERT(operands.count);
  return term->kind == TERM_CALL ? c_call(arena, term, operands)
         : term->kind == TERM_CAST
             ? text_format(arena, "(%s)%s", c_type(arena, term->type), operands.items[0])
             : c_operator(arena, term->text, operands);
}

const char *reduction_c_step(Arena *arena, const Term *reduction, const char *so_far,
                             const char *next) {
  if (is_extremum(reduction))
    return c_extremum(arena, reduction, so_far, next);
  return text_format(arena, "(%s %c %s)", so_far, strcmp(reduction->text, "sum") ? '*' : '+', next);
}

const char *reduction_c_identity(Arena *arena, const Term *reduction) {
  ValueType type = reduction->type;
  uint64_t most = low_mask(type.width - type.is_signed);
  bool is_max = !strcmp(reduction->text, "max");
  const char *value = !is_extremum(reduction) ? (strcmp(reduction->text, "sum") ? "1" : "0")
                      : type.is_float
                          ? (is_max ? "-__builtin_inf()" : "__builtin_inf()")
                          : text_format(arena, "%s%" PRIu64 "ull", is_max ? "~" : "", most);
  return text_format(arena, "(%s)%s", c_type(arena, type), value);
}
