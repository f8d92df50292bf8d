// Hands the table of options to getopt_long, and says what is valid when something is not.
#include "cli/parse.h"

#include "cli/option_values.h"
#include "report/picture_kinds.h"
#include "support/number.h"
#include "support/text.h"

#include <getopt.h>
#include <string.h>

// What getopt_long gives for a file, and for the first row of the table if that is a long option.
enum { CODE_FILE = 1, CODE_FIRST_ROW = 256 };

typedef struct {
  const char *letters;
  VECTOR(struct option) words;
} Syntax;

const Subcommand *parse_command(Arena *arena, const char *name) {
  StringVector names = {0};
  for (const Subcommand *command = command_table; command->name; command++) {
    if (strcmp(command->name, name) == 0)
      return command;
    PUSH(arena, &names, command->name);
  }
  fail_usage("unknown command '%s'\nthe commands are %s", name, text_join(arena, names, ", "));
}

static int option_code(const Option *option) {
  return option->name[1] == '-' ? CODE_FIRST_ROW + (int)(option - option_table) : option->name[1];
}

static const Option *option_with_code(const Subcommand *command, int code) {
  for (const Option *option = option_table; option->name; option++)
    if (option_code(option) == code && command_takes(command, option))
      return option;
  return NULL;
}

static Syntax make_syntax(Arena *arena, const Subcommand *command) {
  // Files come in order among the options, and a missing value is told from an unknown option.
  Syntax syntax = {.letters = "-:h"};
  for (const Option *option = option_table; option->name; option++) {
    if (!command_takes(command, option))
      continue;
    int code = option_code(option);
    int takes = option->value_name ? required_argument : no_argument;
    if (code >= CODE_FIRST_ROW)
      PUSH(arena, &syntax.words, (struct option){option->name + 2, takes, NULL, code});
    else
      syntax.letters = text_format(arena, "%s%c%s", syntax.letters, code, takes ? ":" : "");
  }
  PUSH(arena, &syntax.words, (struct option){0});
  return syntax;
}

static _Noreturn void fail_option(Arena *arena, const Subcommand *command, const char *word) {
  StringVector names = {0};
  for (const Option *option = option_table; option->name; option++)
    if (command_takes(command, option))
      PUSH(arena, &names, option->name);
  fail_usage("`weft %s` has no option '%s'\nits options are %s", command->name, word,
             text_join(arena, names, ", "));
}

static void take_option(Request *request, const Subcommand *command, int code, const char *word) {
  const Option *option = option_with_code(command, code == ':' || code == '?' ? optopt : code);
  if (!option)
    fail_option(request->arena, command, word);
  if (code == '?')
    fail_usage("%s takes no value", option->name);
  const char *text = option->value_name && code != ':' ? optarg : NULL;
  if (option->value_name && (!text || !*text))
    fail_usage("%s needs a value\nsay %s %s", option->name, option->name, option->value_name);
  option->apply(request, option, text);
  PUSH(request->arena, &request->given,
       (GivenOption){option->name, text, option->group & OPTIONS_DESIGN});
}

void check_scheduling(const Settings *settings) {
  const Scheduling *scheduling = &settings->scheduling;
  const char *option = scheduler_is_named(scheduling) ? "--scheduler"
                       : scheduling->deadline         ? "--latency"
                       : scheduling->pipelines        ? "--pipeline"
                                                      : NULL;
  if (option && settings->style == STYLE_ELASTIC)
    fail_usage("an elastic circuit has no schedule, so %s does not apply\n"
               "leave it out, or use --style static",
               option);
  if (scheduling->pipelines && scheduling->scheduler == SCHEDULER_PATH_BASED)
    fail_usage("--scheduler path-based does not overlap iterations\n"
               "leave out --pipeline, or use --scheduler list");
}

static void settle_systolic_style(Request *request) {
  FOR_EACH (file, request->source.files)
    if (is_sure_file(*file) && !request_gives(request, "--style"))
      request->settings.style = STYLE_SYSTOLIC;
  static const char *const options[] = {"--array", "--projection", "--basis"};
  for (size_t index = 0; index < COUNT_OF(options); index++)
    if (request_gives(request, options[index]) && request->settings.style != STYLE_SYSTOLIC)
      fail_usage("%s shapes a systolic array\nleave it out, or use --style systolic",
                 options[index]);
}

// A file that is named twice is read once.
static void add_file(Request *request, const char *word) {
  if (!*word)
    fail_usage("the name of an input file is empty");
  const char *path = read_path(request->arena, word);
  FOR_EACH (file, request->source.files)
    if (strcmp(*file, path) == 0)
      return;
  PUSH(request->arena, &request->source.files, path);
}

static void take_words(Request *request, const Subcommand *command, int word_count, char **words) {
  Syntax syntax = make_syntax(request->arena, command);
  for (optind = 0; !request->wants_help;) { // zero has getopt_long start afresh
    const char *word = words[MAX(optind, 1)];
    int code = getopt_long(word_count, words, syntax.letters, syntax.words.items, NULL);
    if (code < 0)
      break;
    if (code == CODE_FILE)
      add_file(request, optarg);
    else if (code == 'h')
      request->wants_help = true;
    else
      take_option(request, command, code, word);
  }
  for (int index = optind; index < word_count; index++) // after `--`
    add_file(request, words[index]);
}

Request parse_request(Arena *arena, const Subcommand *command, int word_count, char **words) {
  Request request = {.arena = arena};
  for (int is_own = 0; is_own <= 1; is_own++) // so that the command's own have the last word
    for (const Option *option = option_table; option->name; option++)
      if (option->preset && command_takes(command, option) == is_own)
        option->apply(&request, option, option->preset);
  take_words(&request, command, word_count, words);
  if (!request.source.files.count && !request.wants_help)
    fail_usage("no input file\nfor example: weft %s %s", command->name, command->example);
  if (picture_kinds[request.picture.kind].shows_circuit)
    request.settings.style = STYLE_ELASTIC;
  request.settings.names_device = request.device != NULL;
  settle_systolic_style(&request);
  check_scheduling(&request.settings);
  return request;
}
