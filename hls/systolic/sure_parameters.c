#include "systolic/sure_parameters.h"

#include "support/text.h"
#include "systolic/sure_terms.h"

#include <stdlib.h>
#include <string.h>

static int64_t evaluate(const Term *term) {
  int64_t value = term->value;
  bool is_leaf =
      term->kind == TERM_PARAMETER || (term->kind == TERM_NUMBER && !term->type.is_float);
  if (!is_leaf && (term->kind != TERM_OPERATOR || !strchr("+-*/%", *term->text)))
    fail_at(term->location,
            "a parameter's default is made of integers, other parameters and + - * / %%");
  if (!is_leaf) {
    int64_t left = term->operands.count > 1 ? evaluate(term->operands.items[0]) : 0;
    int64_t right = evaluate(LAST(term->operands));
    if (term_is(term, "/") || term_is(term, "%")) {
      if (!right)
        fail_at(term->location, "this divides by zero");
      value = term_is(term, "/") ? left / right : left % right;
    } else {
      value = term_is(term, "*") ? left * right : term_is(term, "+") ? left + right : left - right;
    }
  }
  if (llabs(value) > LARGEST_PARAMETER)
    fail_at(term->location, "this is past the limit of %d for a parameter", LARGEST_PARAMETER);
  return value;
}

// What follows the name in the last -D that gives it, or NULL.
static const char *find_binding(const Source *source, const char *name) {
  size_t length = strlen(name);
  FOR_EACH_REVERSE (flag, source->compiler_flags)
    if (!strncmp(*flag, "-D", 2) && strcspn(*flag + 2, "=") == length &&
        !strncmp(*flag + 2, name, length))
      return *flag + 2 + length;
  return NULL;
}

static int64_t bound_value(const char *name, const char *binding, Location location) {
  const char *digits = *binding ? binding + 1 : "1";
  char *end;
  int64_t value = strtoll(digits, &end, 0);
  if (end == digits || *end || value < -LARGEST_PARAMETER || value > LARGEST_PARAMETER)
    fail_at(location, "-D gives '%s' the value '%s'\na parameter is an integer from -%d to %d",
            name, digits, LARGEST_PARAMETER, LARGEST_PARAMETER);
  return value;
}

int64_t parameter_value(const Source *source, const char *name, const Term *preset,
                        Location location) {
  const char *binding = find_binding(source, name);
  if (!binding && !preset)
    fail_at(location,
            "the parameter '%s' has no value\ngive -D %s=8, or a default as in `param %s = 8;`",
            name, name, name);
  return binding ? bound_value(name, binding, location) : evaluate(preset);
}

void warn_of_unused_bindings(Arena *arena, const Source *source, const StringMap *parameters) {
  FOR_EACH (flag, source->compiler_flags) {
    const char *name = text_copy(arena, *flag + 2, strcspn(*flag + 2, "="));
    if (!strncmp(*flag, "-D", 2) && !string_map_get(parameters, name))
      warn_at((Location){.file = source->files.items[0]},
              "-D %s names no parameter of these equations", name);
  }
}
