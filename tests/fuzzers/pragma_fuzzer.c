// One pragma, and the checks of ports and arrays behind it. Numbers stand for themselves here, and
// every variable is one matrix, since libclang has no part in this.
// seeds: tests/fuzzers/pragma/*
#include "harness.h"

#include "front/pragma_arrays.h"
#include "front/pragma_interface.h"
#include "front/pragma_syntax.h"

#include <stdlib.h>

static const Location somewhere = {"", 1, 1};

static void evaluate(Pragma *pragma) {
  FOR_EACH (option, pragma->options) {
    if (!option->expression)
      continue;
    char *end;
    option->number = strtoll(option->expression, &end, 0);
    option->is_constant = !*end;
    if (option_is_variable(option))
      pragma->directive.variable = (Declaration){"a", somewhere, .dimension_count = 2,
                                                 .dimensions = {6, 40}, .element_size = 4};
  }
}

static void follow_for_array(Arena *arena, Directive *directive) {
  enum { WORDS = 6 * 40, WORD_SIZE = 4 };
  ArrayWishes *wishes = wishes_begin(arena, (uint64_t)WORDS * WORD_SIZE);
  if (wish_for_variable(arena, wishes, directive) || !wishes_split(wishes))
    return;
  Partition partition = wishes_in_words(arena, wishes, WORD_SIZE)->partition;
  uint64_t words = 0;
  for (uint32_t part = 0; part < partition_count(partition); part++)
    words += part_length(partition, part);
  ASSERT(words == WORDS);
}

static void follow_for_ports(Arena *arena, Directive directive) {
  Interface interface = {.name = "top", .location = somewhere};
  PUSH(arena, &interface.arguments, (Argument){.name = "x", .kind = ARGUMENT_SCALAR});
  PUSH(arena, &interface.arguments, (Argument){.name = "p", .kind = ARGUMENT_POINTER});
  PUSH(arena, &interface.arguments, (Argument){.name = "a", .kind = ARGUMENT_ARRAY});
  PUSH(arena, &interface.directives, directive);
  attach_arguments(arena, &interface);
  settle_attachments(arena, &interface);
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  Pragma pragma;
  if (!pragma_split(arena, text, &pragma))
    return;
  pragma_match_options(arena, &pragma);
  evaluate(&pragma);
  pragma.directive.function = "top";
  pragma.directive.function_location = pragma.directive.loop = somewhere;
  pragma_finish(arena, &pragma);
  if (!pragma.directive.refusal && directive_is_for_arrays(&pragma.directive))
    follow_for_array(arena, &pragma.directive);
  follow_for_ports(arena, pragma.directive);
}
