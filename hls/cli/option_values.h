// The forms that an option's value may have. A value of the wrong form ends the program.
#pragma once

#include "cli/options.h"

#include <stddef.h>

// For rows of the table whose value goes straight into a member of the request.
#define PLACE(member, Type) .place = _Generic((Request){0}.member, Type: offsetof(Request, member))
#define FLAG(member) .apply = store_flag, PLACE(member, bool)
#define TEXT(member) .apply = store_text, PLACE(member, const char *)
#define PATH(member) .apply = store_path, PLACE(member, const char *)
#define CHOICE(member, names) .apply = store_choice, PLACE(member, uint32_t), .choice = (names)
#define COUNT(member, from, to)                                                                    \
  .apply = store_count, PLACE(member, uint32_t), .least = (from), .most = (to)
#define LONG_COUNT(member, from)                                                                   \
  .apply = store_long_count, PLACE(member, uint64_t), .least = (from), .most = UINT64_MAX

OptionSetter store_flag, store_text, store_path, store_choice, store_count, store_long_count;

// Within the option's `least` and `most`.
uint64_t read_count(const Option *option, const char *text);
// A spelling of the path that no tool takes for an option or a file of options.
const char *read_path(Arena *arena, const char *text);

// A list of NAME=COUNT pairs.
typedef struct {
  const char *const *names;
  uint32_t name_count;
  const char *noun, *plural, *form, *example;
} PairSyntax;

typedef struct {
  uint32_t name, count; // the former is an index into the names
} Pair;

typedef VECTOR(Pair) PairVector;

PairVector read_pairs(Arena *arena, const Option *option, const char *text,
                      const PairSyntax *syntax);
