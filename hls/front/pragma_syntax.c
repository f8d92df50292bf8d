#include "front/pragma_syntax.h"

#include "front/pragma_rules.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '$' ||
         character & 0x80;
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (is_word_character(text[length]))
    length++;
  return length;
}

static bool is_identifier(const char *text) {
  return *text && !isdigit((unsigned char)*text) && !text[word_length(text)];
}

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t"); }

// Steps over the word, in any letter case, if the text starts with it.
static bool take_word(const char **text, const char *word) {
  size_t length = strlen(word);
  if (word_length(*text) != length || strncasecmp(*text, word, length) != 0)
    return false;
  *text = skip_spaces(*text + length);
  return true;
}

static StringVector split_words(Arena *arena, const char *text) {
  StringVector words = {0};
  for (; text && *text; text = skip_spaces(text + word_length(text)))
    PUSH(arena, &words, text_copy(arena, text, word_length(text)));
  return words;
}

// The word as the list spells it, or NULL.
static const char *find_word(Arena *arena, const char *list, const char *word) {
  StringVector words = split_words(arena, list);
  FOR_EACH (known, words)
    if (!strcasecmp(*known, word))
      return *known;
  return NULL;
}

// The first refusal stands.
static void refuse(Pragma *pragma, const char *reason) {
  if (!pragma->directive.refusal)
    pragma->directive.refusal = reason;
}

const char *suggest_word(Arena *arena, const char *word, StringVector known) {
  const char *nearest = text_nearest(word, known);
  return nearest ? text_format(arena, "did you mean '%s'?", nearest)
                 : text_format(arena, "choose from %s", text_join(arena, known, ", "));
}

static void refuse_word(Arena *arena, Pragma *pragma, const char *word, const char *what,
                        StringVector known) {
  refuse(pragma,
         text_format(arena, "'%s' is no %s\n%s", word, what, suggest_word(arena, word, known)));
}

// An option ends where one operand follows another, outside brackets. NULL if those do not match.
static const char *option_end(const char *text) {
  int depth = 0;
  for (const char *at = text;; at++) {
    depth += (*at == '(') - (*at == ')');
    if (*at == '"' || *at == '\'')
      at = strchr(at + 1, *at);
    if (!at || depth < 0 || (!*at && depth) || *at == '\\')
      return NULL;
    if (!depth && (!*at || *at == ',' || *at == ';'))
      return at;
    bool ends_operand = is_word_character(*at) || strchr(")]\"'", *at);
    if (!depth && ends_operand && isblank(at[1]) && is_word_character(*skip_spaces(at + 1)))
      return at + 1;
  }
}

static void split_options(Arena *arena, const char *text, Pragma *pragma) {
  while (*(text += strspn(text, " \t,;"))) {
    const char *end = option_end(text), *equals = skip_spaces(text + word_length(text));
    if (!end) {
      refuse(pragma, "its brackets or quotes do not match");
      return;
    }
    PragmaOption option = {0};
    if (equals > text && *equals == '=') {
      option.name = text_copy(arena, text, word_length(text));
      text = skip_spaces(equals + 1);
    }
    size_t length = (size_t)(end - text);
    while (length && isblank(text[length - 1]))
      length--;
    option.value = option.expanded = text_copy(arena, text, length);
    PUSH(arena, &pragma->options, option);
    text = end;
  }
}

static void split_hls(Arena *arena, const char *text, Pragma *pragma) {
  StringVector names = {0};
  for (DirectiveKind kind = DIRECTIVE_UNKNOWN + 1; kind < DIRECTIVE_KIND_COUNT; kind++) {
    PUSH(arena, &names, pragma_rules[kind].name);
    if (take_word(&text, pragma_rules[kind].name)) {
      pragma->directive.kind = kind;
      split_options(arena, text, pragma);
      return;
    }
  }
  const char *word = text_copy(arena, text, word_length(text));
  const char *unsupported = find_word(arena, unsupported_pragmas, word);
  if (unsupported)
    refuse(pragma, text_format(arena, "weft does not support %s", unsupported));
  else
    refuse_word(arena, pragma, word, "HLS pragma", names);
}

// To compilers, a count of zero means no unrolling.
static const char *unroll_by(Arena *arena, const char *count) {
  return *count ? text_format(arena, "factor=(%s)?(%s):1", count, count) : "";
}

// The options of UNROLL that say the same as a hint of `#pragma clang loop`, or NULL.
static const char *translate_clang_hints(Arena *arena, const char *text) {
  Pragma hints = {0};
  split_options(arena, text, &hints);
  FOR_EACH (hint, hints.options) {
    const char *rest = hint->value;
    if (take_word(&rest, "unroll_count"))
      return unroll_by(arena, rest);
    if (take_word(&rest, "unroll"))
      return strstr(rest, "disable") ? "off" : "";
  }
  return NULL;
}

static const char *translate_unroll(Arena *arena, const char *text) {
  if (take_word(&text, "clang"))
    return take_word(&text, "loop") ? translate_clang_hints(arena, text) : NULL;
  take_word(&text, "GCC");
  if (take_word(&text, "nounroll"))
    return "off";
  return take_word(&text, "unroll") ? unroll_by(arena, text) : NULL;
}

bool pragma_split(Arena *arena, const char *text, Pragma *pragma) {
  text = skip_spaces(text);
  *pragma = (Pragma){.directive.text = text};
  if (take_word(&text, "HLS")) {
    split_hls(arena, text, pragma);
    return true;
  }
  const char *options = translate_unroll(arena, text);
  if (!options)
    return false;
  pragma->directive.kind = DIRECTIVE_UNROLL;
  pragma->precedes_loop = true;
  split_options(arena, options, pragma);
  return true;
}

static const OptionRule *find_rule(Arena *arena, const PragmaRule *pragma, const char *word,
                                   bool is_bare) {
  for (const OptionRule *rule = pragma->options; rule->name; rule++)
    if (!strcasecmp(rule->name, word) ||
        (is_bare && rule->value == VALUE_KEYWORD && find_word(arena, rule->choices, word)))
      return rule;
  return NULL;
}

static StringVector known_options(Arena *arena, const PragmaRule *pragma, bool is_bare) {
  StringVector known = {0};
  for (const OptionRule *rule = pragma->options; rule->name; rule++) {
    PUSH(arena, &known, rule->name);
    StringVector choices =
        split_words(arena, is_bare && rule->value == VALUE_KEYWORD ? rule->choices : NULL);
    FOR_EACH (choice, choices)
      PUSH(arena, &known, *choice);
  }
  return known;
}

// A keyword stays a keyword, even if a macro has its name.
static const char *find_choice(Arena *arena, const char *choices, const PragmaOption *option) {
  const char *choice = find_word(arena, choices, option->value);
  return choice ? choice : find_word(arena, choices, option->expanded);
}

// A bare word that is no keyword may be a macro for any number of options.
static void expand_bare_macros(Arena *arena, Pragma *pragma) {
  Pragma written = *pragma;
  memset(&pragma->options, 0, sizeof pragma->options);
  FOR_EACH (option, written.options)
    if (option->name ||
        find_rule(arena, &pragma_rules[pragma->directive.kind], option->value, true))
      PUSH(arena, &pragma->options, *option);
    else
      split_options(arena, option->expanded, pragma);
}

bool option_is_variable(const PragmaOption *option) {
  return option->rule->value == VALUE_VARIABLE;
}

void pragma_match_options(Arena *arena, Pragma *pragma) {
  const PragmaRule *rules = &pragma_rules[pragma->directive.kind];
  expand_bare_macros(arena, pragma);
  FOR_EACH (option, pragma->options) {
    const char *word = option->name ? option->name : option->value;
    const OptionRule *rule = option->rule = find_rule(arena, rules, word, !option->name);
    if (!rule)
      refuse_word(arena, pragma, word, text_format(arena, "option of %s", rules->name),
                  known_options(arena, rules, !option->name));
    else if (rule->key == KEY_IGNORED || (rule->value == VALUE_FLAG && !option->name))
      continue;
    else if (option->name ? !*option->expanded : !strcasecmp(word, rule->name))
      refuse(pragma, text_format(arena, "'%s' has no value\nwrite %s=...", word, rule->name));
    else if (option_is_variable(option) ||
             (rule->value == VALUE_NUMBER && !find_choice(arena, rule->choices, option)))
      option->expression = strpbrk(option->expanded, "{};") ? NULL : option->expanded;
  }
}

static void read_number(Arena *arena, Pragma *pragma, const PragmaOption *option,
                        DirectiveValue *value) {
  const OptionRule *rule = option->rule;
  int64_t most = rule->most ? rule->most : INT32_MAX;
  if (!option->is_constant && rule->choices)
    refuse_word(arena, pragma, option->value, text_format(arena, "value of %s", rule->name),
                split_words(arena, rule->choices));
  else if (!option->is_constant)
    refuse(pragma, text_format(arena,
                               "%s=%s is not an integer constant\nuse numbers, macros, enum "
                               "constants and const integers that are declared above",
                               rule->name, option->value));
  else if (option->number == -1 && (rule->key == KEY_LATENCY || rule->key == KEY_LIMIT))
    value->is_given = false; // which is how Vitis HLS spells their defaults
  else if (option->number < rule->least || option->number > most)
    refuse(pragma, text_format(arena, "%s is %lld, and must be from %u to %lld", rule->name,
                               (long long)option->number, rule->least, (long long)most));
  else
    value->number = (uint32_t)option->number;
}

static DirectiveValue read_value(Arena *arena, Pragma *pragma, const PragmaOption *option) {
  const OptionRule *rule = option->rule;
  const char *choices = rule->value == VALUE_FLAG ? "true false 1 0" : rule->choices;
  DirectiveValue value = {.is_given = true, .word = find_choice(arena, choices, option)};
  if (rule->value == VALUE_FLAG && (!option->name || value.word)) {
    value = (DirectiveValue){.is_given = !option->name || strchr("t1", *value.word)};
  } else if (rule->value == VALUE_NAME) {
    value.word = is_identifier(option->expanded) ? option->expanded : option->value;
  } else if (rule->value == VALUE_TEXT) {
    value.word = option->expanded;
  } else if (rule->value == VALUE_VARIABLE) {
    value.word = option->expanded;
    if (!is_identifier(value.word))
      refuse(pragma, text_format(arena, "'%s' is not a whole variable\nname one", value.word));
    if (!pragma->directive.variable.name)
      refuse(pragma, text_format(arena,
                                 "no variable '%s' is declared here\nput the pragma after the "
                                 "declaration, in its scope",
                                 value.word));
  } else if (!value.word && rule->value == VALUE_NUMBER) {
    read_number(arena, pragma, option, &value);
  } else if (!value.word) {
    refuse_word(arena, pragma, option->value, text_format(arena, "value of %s", rule->name),
                split_words(arena, choices));
  }
  return value;
}

static void check_place(Arena *arena, Pragma *pragma) {
  const Directive *directive = &pragma->directive;
  const PragmaRule *rules = &pragma_rules[directive->kind];
  if (!directive->function)
    refuse(pragma, "it stands outside any function\nmove it into the body that it governs");
  else if (rules->needs_loop && !directive->loop.file)
    refuse(pragma, text_format(arena,
                               "%s stands outside any loop\nmove it into the body of the loop that "
                               "it governs",
                               rules->name));
}

static bool values_differ(DirectiveValue left, DirectiveValue right) {
  return left.is_given != right.is_given || left.number != right.number ||
         strcmp(left.word ? left.word : "", right.word ? right.word : "") != 0;
}

void pragma_finish(Arena *arena, Pragma *pragma) {
  Directive *directive = &pragma->directive;
  check_place(arena, pragma);
  if (directive->refusal)
    return;
  StringVector ignored = {0};
  bool is_written[DIRECTIVE_KEY_COUNT] = {0};
  FOR_EACH (option, pragma->options) {
    DirectiveKey key = option->rule->key;
    if (key == KEY_IGNORED) {
      PUSH(arena, &ignored, option->rule->name);
      continue;
    }
    DirectiveValue value = read_value(arena, pragma, option);
    if (is_written[key] && values_differ(directive->values[key], value))
      refuse(pragma, text_format(arena, "%s is given twice\nkeep one", option->rule->name));
    directive->values[key] = value;
    is_written[key] = true;
  }
  const PragmaRule *rules = &pragma_rules[directive->kind];
  for (const OptionRule *rule = rules->options; rule->name; rule++)
    if (rule->is_required && !is_written[rule->key])
      refuse(pragma, text_format(arena, "%s needs %s=", rules->name, rule->name));
  if (ignored.count)
    directive->remark =
        text_format(arena, "'%s' %s no effect in weft", text_join(arena, ignored, "' and '"),
                    ignored.count == 1 ? "has" : "have");
}
