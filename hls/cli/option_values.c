#include "cli/option_values.h"

#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

uint64_t read_count(const Option *option, const char *text) {
  char *end;
  errno = 0;
  uint64_t count = strtoull(text, &end, 10);
  if (!isdigit((uint8_t)*text) || *end || errno || count < option->least || count > option->most)
    fail_usage("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option->name,
               option->least, option->most, text);
  return count;
}

const char *read_path(Arena *arena, const char *text) {
  return *text == '-' || *text == '@' ? text_format(arena, "./%s", text) : text;
}

static uint32_t find_name(Arena *arena, const Option *option, const char *name,
                          const PairSyntax *syntax) {
  StringVector names = {0};
  for (uint32_t index = 0; index < syntax->name_count; index++) {
    if (strcasecmp(name, syntax->names[index]) == 0)
      return index;
    PUSH(arena, &names, syntax->names[index]);
  }
  fail_usage("unknown %s '%s' in %s\nthe %s are %s", syntax->noun, name, option->name,
             syntax->plural, text_join(arena, names, ", "));
}

PairVector read_pairs(Arena *arena, const Option *option, const char *text,
                      const PairSyntax *syntax) {
  PairVector pairs = {0};
  StringVector entries = text_split(arena, text, ",");
  FOR_EACH (entry, entries) {
    StringVector sides = text_split(arena, *entry + strspn(*entry, " "), "=");
    if (sides.count != 2)
      fail_usage("%s takes %s pairs, not '%s'\nfor example, %s %s", option->name, syntax->form,
                 *entry, option->name, syntax->example);
    uint32_t name = find_name(arena, option, sides.items[0], syntax);
    PUSH(arena, &pairs, (Pair){name, (uint32_t)read_count(option, sides.items[1])});
  }
  return pairs;
}

StringVector option_choices(Arena *arena, const Option *option) {
  StringVector choices = {0};
  while (option->choice && option->choice(choices.count))
    PUSH(arena, &choices, option->choice(choices.count));
  return choices;
}

static uint32_t read_choice(Arena *arena, const Option *option, const char *text) {
  StringVector choices = option_choices(arena, option);
  for (uint32_t index = 0; index < choices.count; index++)
    if (strcasecmp(text, choices.items[index]) == 0)
      return index;
  fail_usage("unknown value '%s' for %s\nit takes %s", text, option->name,
             text_join(arena, choices, ", "));
}

static void *place_of(Request *request, const Option *option) {
  return (char *)request + option->place;
}

void store_flag(Request *request, const Option *option, const char *text) {
  (void)text;
  *(bool *)place_of(request, option) = true;
}

// One of a list is stored as the list spells it.
void store_text(Request *request, const Option *option, const char *text) {
  *(const char **)place_of(request, option) =
      option->choice ? option->choice(read_choice(request->arena, option, text)) : text;
}

void store_path(Request *request, const Option *option, const char *text) {
  store_text(request, option, read_path(request->arena, text));
}

void store_choice(Request *request, const Option *option, const char *text) {
  *(uint32_t *)place_of(request, option) = read_choice(request->arena, option, text);
}

void store_count(Request *request, const Option *option, const char *text) {
  *(uint32_t *)place_of(request, option) = (uint32_t)read_count(option, text);
}

void store_long_count(Request *request, const Option *option, const char *text) {
  *(uint64_t *)place_of(request, option) = read_count(option, text);
}
