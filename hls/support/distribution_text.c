// Distributions as users write them: in a pragma or an attribute, and as a table in a file.
#include "support/distribution.h"

#include "support/file.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define DEFAULT_CONTINUING 0.5
#define ROUNDING_OF_A_SUM 0.0101 // so that three times 0.33 passes
#define FORMS "write geometric(Q), uniform(LEAST, MOST), table(FILE) or list(...)"

enum { DEFAULT_LEAST = 1, DEFAULT_MOST = 10, MOST_OUTCOMES = 100000, LONGEST_QUOTE = 40 };

// Takes the spaces, and then the quotes, from both ends.
static char *trim(char *text) {
  text += strspn(text, " \t");
  size_t length = strlen(text);
  while (length && isspace((uint8_t)text[length - 1]))
    length--;
  bool is_quoted = length > 1 && strchr("\"'", text[0]) && text[length - 1] == text[0];
  text[length - is_quoted] = '\0';
  return text + is_quoted;
}

// Cuts the text into words, of which it keeps two, and counts them all.
static uint32_t split_words(char *text, const char *words[2]) {
  uint32_t count = 0;
  for (char *word; (word = strsep(&text, " \t,;:\""));)
    if (*word && count++ < 2)
      words[count - 1] = word;
  return count;
}

static double read_chance(const char *word, Location location) {
  char *end;
  double chance = strtod(word, &end);
  bool is_percentage = end != word && *end == '%';
  chance /= is_percentage ? 100 : 1;
  if (end[is_percentage] || !(chance >= 0 && chance <= 1))
    fail_at(location, "'%.*s' is no probability\nwrite a number from 0 to 1, such as 0.25",
            LONGEST_QUOTE, word);
  return chance;
}

static uint64_t read_count(const char *word, Location location) {
  char *end;
  double count = strtod(word, &end);
  if (*end || !(count >= 0 && count <= (double)LARGEST_COUNT) || count != floor(count))
    fail_at(location, "'%.*s' is no count\nwrite a whole number from 0 to %" PRIu64, LONGEST_QUOTE,
            word, LARGEST_COUNT);
  return (uint64_t)count;
}

// Cuts off the first line, whichever way it ends, and its comment.
static char *take_line(char **text) {
  char *line = *text, *end = line + strcspn(line, "\r\n");
  *text = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
  *end = '\0';
  line[strcspn(line, "#")] = '\0';
  return line;
}

typedef struct {
  Arena *arena;
  bool is_of_branches;
  VECTOR(CountChance) outcomes;
} Table;

static void add_line(Table *table, char *line, Location location) {
  const char *words[2];
  uint32_t word_count = split_words(line, words);
  if (!word_count)
    return;
  if (word_count != (table->is_of_branches ? 1 : 2))
    fail_at(location, "each entry must be %s\nwrite one such as '%s0.25'",
            table->is_of_branches ? "one probability" : "a count and its probability",
            table->is_of_branches ? "" : "8: ");
  if (table->outcomes.count == MOST_OUTCOMES)
    fail_at(location, "this table has more than %d entries, the most that weft reads",
            MOST_OUTCOMES);
  uint64_t count = table->is_of_branches ? table->outcomes.count : read_count(words[0], location);
  PUSH(table->arena, &table->outcomes,
       (CountChance){count, read_chance(words[word_count - 1], location)});
}

static Distribution finish_table(const Table *table, const char *name, Location location) {
  double total = 0;
  FOR_EACH (outcome, table->outcomes)
    total += outcome->chance;
  if (!table->outcomes.count)
    fail_at(location, "%s holds no probabilities", name);
  if (fabs(total - 1) > ROUNDING_OF_A_SUM)
    fail_at(location, "the probabilities in %s add up to %g, not to 1", name, total);
  return distribution_of_outcomes(table->outcomes.items, table->outcomes.count);
}

Distribution distribution_read_table(Arena *arena, const char *path, bool is_of_branches,
                                     Location named_at) {
  if (access(path, R_OK) != 0 || is_directory(path))
    fail_at(named_at, "cannot read the table %s: %s", path,
            strerror(is_directory(path) ? EISDIR : errno));
  Table table = {.arena = arena, .is_of_branches = is_of_branches};
  Location location = {path, 1, 0};
  for (char *rest = file_read_text(arena, path); rest; location.line++) {
    char *line = take_line(&rest);
    if (table.outcomes.count || strpbrk(line, "0123456789")) // else it is a heading
      add_line(&table, line, location);
  }
  return finish_table(&table, path, named_at);
}

static Distribution parse_list(Arena *arena, char *entries, bool is_of_branches,
                               Location location) {
  Table table = {.arena = arena, .is_of_branches = is_of_branches};
  while (entries)
    add_line(&table, strsep(&entries, ","), location);
  return finish_table(&table, "this list", location);
}

static Distribution parse_table(Arena *arena, char *argument, bool is_of_branches,
                                Location location) {
  const char *path = trim(argument), *slash = location.file ? strrchr(location.file, '/') : NULL;
  if (!*path)
    fail_at(location, "this table names no file\nwrite table(FILE)");
  if (slash && *path != '/')
    path = text_format(arena, "%.*s/%s", (int)(slash - location.file), location.file, path);
  return distribution_read_table(arena, path, is_of_branches, location);
}

static Distribution parse_geometric(Arena *arena, char *arguments, bool is_of_branches,
                                    Location location) {
  const char *words[2];
  uint32_t count = split_words(arguments, words);
  if (count > (is_of_branches ? 1 : 2))
    fail_at(location, "this geometric distribution has too many parameters\nwrite geometric(Q)%s",
            is_of_branches ? "" : " or geometric(Q, LEAST)");
  double chance = count ? read_chance(words[0], location) : DEFAULT_CONTINUING;
  if (is_of_branches)
    return distribution_of_outcomes(
        arena_copy(arena, (CountChance[]){{0, 1 - chance}, {1, chance}}, 2, sizeof(CountChance)),
        2);
  if (chance == 1)
    fail_at(location, "with a chance of 1 to continue, the count has no end\n"
                      "write a chance below 1");
  return distribution_geometric(count > 1 ? read_count(words[1], location) : 0, chance);
}

static Distribution parse_uniform(char *arguments, bool is_of_branches, Location location) {
  if (is_of_branches)
    fail_at(location, "branches cannot have a uniform distribution\n"
                      "give their probabilities in a table(FILE), one a line");
  const char *words[2];
  uint32_t count = split_words(arguments, words);
  if (!count)
    return distribution_uniform(DEFAULT_LEAST, DEFAULT_MOST);
  if (count != 2)
    fail_at(location, "a uniform distribution has two bounds\nwrite uniform(LEAST, MOST)");
  uint64_t least = read_count(words[0], location), most = read_count(words[1], location);
  if (least > most)
    fail_at(location, "the least count, %" PRIu64 ", is above the most, %" PRIu64, least, most);
  return distribution_uniform(least, most);
}

Distribution distribution_parse(Arena *arena, const char *text, bool is_of_branches,
                                Location written_at) {
  char *arguments = trim(text_copy(arena, text, strlen(text)));
  char *end = arguments + strlen(arguments), *name = strsep(&arguments, "(");
  if (arguments && end[-1] != ')')
    fail_at(written_at, "this distribution does not end in ')'\n" FORMS);
  if (arguments)
    end[-1] = '\0';
  else
    arguments = end;
  name = trim(name);
  if (strcasecmp(name, "geometric") == 0)
    return parse_geometric(arena, arguments, is_of_branches, written_at);
  if (strcasecmp(name, "uniform") == 0)
    return parse_uniform(arguments, is_of_branches, written_at);
  if (strcasecmp(name, "table") == 0)
    return parse_table(arena, arguments, is_of_branches, written_at);
  if (strcasecmp(name, "list") == 0)
    return parse_list(arena, arguments, is_of_branches, written_at);
  if (arguments == end && (isdigit((uint8_t)*name) || *name == '.')) {
    if (is_of_branches)
      return parse_geometric(arena, name, true, written_at);
    uint64_t count = read_count(name, written_at);
    return distribution_uniform(count, count);
  }
  fail_at(written_at, "unknown distribution '%.*s'\n" FORMS, LONGEST_QUOTE, name);
}

const char *distribution_describe(Arena *arena, const Distribution *distribution) {
  if (distribution->kind == DISTRIBUTION_TABLE)
    return text_format(arena, "a table of %u count%s", distribution->outcomes.count,
                       distribution->outcomes.count == 1 ? "" : "s");
  if (distribution->kind == DISTRIBUTION_UNIFORM)
    return text_format(arena, "uniform(%" PRIu64 ", %" PRIu64 ")", distribution->least,
                       distribution->most);
  return distribution->least ? text_format(arena, "geometric(%g, %" PRIu64 ")",
                                           distribution->continuing, distribution->least)
                             : text_format(arena, "geometric(%g)", distribution->continuing);
}
