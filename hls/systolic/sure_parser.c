// Recursive descent over declarations and equations. A name is declared before it is used.
#include "support/number.h"
#include "support/text.h"
#include "systolic/sure_parameters.h"
#include "systolic/sure_terms.h"
#include "systolic/sure_tokens.h"

#include <string.h>

enum { DEEPEST_TERM = 256, MOST_PARAMETERS = 32, MOST_DECLARATIONS = 128, MOST_DEFINITIONS = 512 };

typedef struct {
  Arena *arena;
  const Source *source;
  const SureWord *word;
  SureFile file;
  StringMap parameters, declarations; // their numbers, counting from 1
  StringVector indices;               // in scope; "" for one without a name
  uint32_t depth;
} Reader;

static bool is_word(const SureWord *word, const char *text) { return !strcmp(word->text, text); }

static bool accept(Reader *reader, const char *text) {
  bool is_there = is_word(reader->word, text);
  reader->word += is_there;
  return is_there;
}

static _Noreturn void fail_expecting(const Reader *reader, const char *wanted) {
  const SureWord *word = reader->word;
  if (word->kind == WORD_END)
    fail_at(word[-1].location, "expected %s after this, but the file ends", wanted);
  fail_at(word->location, "expected %s, not '%s'", wanted, word->text);
}

static void expect(Reader *reader, const char *text) {
  if (!accept(reader, text))
    fail_expecting(reader, text_format(reader->arena, "'%s'", text));
}

static void require_room(const Reader *reader, uint32_t count, uint32_t limit, const char *what) {
  if (count >= limit)
    fail_at(reader->word->location, "this is past the limit of %u %s", limit, what);
}

static const char *source_since(const Reader *reader, const SureWord *first) {
  StringVector parts = {0};
  for (const SureWord *word = first; word < reader->word; word++) {
    PUSH(reader->arena, &parts, word > first && word->follows_space ? " " : "");
    PUSH(reader->arena, &parts, word->text);
  }
  return text_join(reader->arena, parts, "");
}

// Types

typedef struct {
  const char *name;
  uint32_t width;
  bool is_signed, is_float;
} NamedType;

static const NamedType named_types[] = {
    {"char", 8, true, false},       {"short", 16, true, false},
    {"int", 32, true, false},       {"long", 64, true, false},
    {"short int", 16, true, false}, {"long int", 64, true, false},
    {"long long", 64, true, false}, {"long long int", 64, true, false},
    {"int8_t", 8, true, false},     {"int16_t", 16, true, false},
    {"int32_t", 32, true, false},   {"int64_t", 64, true, false},
    {"uint8_t", 8, false, false},   {"uint16_t", 16, false, false},
    {"uint32_t", 32, false, false}, {"uint64_t", 64, false, false},
    {"bool", 1, false, false},      {"_Bool", 1, false, false},
    {"float", 32, false, true},     {"double", 64, false, true}};

static const NamedType *named_type(const char *name) {
  for (size_t index = 0; index < COUNT_OF(named_types); index++)
    if (!strcmp(name, named_types[index].name))
      return &named_types[index];
  return NULL;
}

static bool starts_type(const SureWord *word) {
  return is_word(word, "signed") || is_word(word, "unsigned") || named_type(word->text);
}

static ValueType read_type(Reader *reader) {
  const SureWord *first = reader->word;
  if (!starts_type(first))
    fail_expecting(reader, "a type such as int, uint8_t or float");
  bool is_unsigned = accept(reader, "unsigned"), has_sign = is_unsigned || accept(reader, "signed");
  StringVector words = {0};
  while (starts_type(reader->word))
    PUSH(reader->arena, &words, reader->word++->text);
  const NamedType *named = named_type(words.count ? text_join(reader->arena, words, " ") : "int");
  if (!named || (has_sign && !named->is_signed))
    fail_at(
        first->location,
        "'%s' is not a type of equations\nuse an integer of at most 64 bits, bool, float or double",
        source_since(reader, first));
  return (ValueType){.width = named->width,
                     .is_signed = named->is_signed && !is_unsigned,
                     .size = (uint32_t)divide_up(named->width, 8),
                     .is_float = named->is_float};
}

// Names

static uint32_t index_number(const Reader *reader, const char *name) {
  for (uint32_t index = 0; index < reader->indices.count; index++)
    if (!strcmp(name, reader->indices.items[index]))
      return index + 1;
  return 0;
}

static bool is_new_name(const Reader *reader, const SureWord *word) {
  return word->kind == WORD_NAME && !starts_type(word) && !is_word(word, "else") &&
         !index_number(reader, word->text) && !string_map_get(&reader->parameters, word->text) &&
         !string_map_get(&reader->declarations, word->text);
}

static const char *read_new_name(Reader *reader) {
  if (reader->word->kind != WORD_NAME)
    fail_expecting(reader, "a name");
  if (!is_new_name(reader, reader->word))
    fail_at(reader->word->location, "the name '%s' is already in use", reader->word->text);
  return reader->word++->text;
}

static void bind_index(Reader *reader, const char *name) {
  require_room(reader, reader->indices.count, MOST_SURE_INDICES, "indices at one place");
  PUSH(reader->arena, &reader->indices, name);
}

static _Noreturn void fail_unknown(const Reader *reader, const SureWord *word) {
  StringVector known = {0};
  FOR_EACH (parameter, reader->file.parameters)
    PUSH(reader->arena, &known, parameter->name);
  FOR_EACH (declaration, reader->file.declarations)
    PUSH(reader->arena, &known, declaration->name);
  const char *nearest = strlen(word->text) > 1 ? text_nearest(word->text, known) : NULL;
  fail_at(word->location, "unknown name '%s'\n%s", word->text,
          nearest ? text_format(reader->arena, "did you mean '%s'?", nearest)
                  : "declare it above, with param, input, output or local");
}

// Terms

static Term *new_term(const Reader *reader, TermKind kind, const char *text, Location location) {
  Term *term = NEW(reader->arena, Term);
  *term = (Term){.kind = kind, .text = text, .type = INT_TYPE, .location = location};
  return term;
}

static Term *term_at(const Reader *reader, TermKind kind, const SureWord *word) {
  return new_term(reader, kind, word->text, word->location);
}

static void add_operand(const Reader *reader, Term *term, Term *operand) {
  PUSH(reader->arena, &term->operands, operand);
  term->height =
      MAX(term->height, operand->height + term->operands.count - (term->operands.count > 1));
  require_room(reader, term->height, DEEPEST_TERM, "nested operations");
}

static Term *finish(const Reader *reader, Term *term, Term *last_operand) {
  add_operand(reader, term, last_operand);
  term_settle_type(term);
  return term;
}

static Term *join(const Reader *reader, Term *left, const char *symbol, Term *right) {
  Term *term = new_term(reader, TERM_OPERATOR, symbol, right->location);
  add_operand(reader, term, left);
  return finish(reader, term, right);
}

static Term *read_term(Reader *reader);

// In a condition, `a <= b < c` means what it does in mathematics.
static Term *unchain(const Reader *reader, Term *term) {
  if (term_is(term, "&&") || term_is(term, "||") || term_is(term, "!"))
    FOR_EACH (operand, term->operands)
      *operand = unchain(reader, *operand);
  if (!term_compares(term) || !term_compares(term->operands.items[0]))
    return term;
  Term *left = term->operands.items[0];
  term->operands.items[0] = LAST(left->operands);
  return join(reader, unchain(reader, left), "&&", term);
}

static Term *read_condition(Reader *reader) { return unchain(reader, read_term(reader)); }

// A[i][j] is A[i, j].
static bool accept_next_subscript(Reader *reader) {
  bool has_brackets = is_word(reader->word, "]") && is_word(reader->word + 1, "[");
  reader->word += has_brackets ? 2 : 0;
  return has_brackets || accept(reader, ",");
}

static void require_subscripts(const SureVariable *declaration, uint32_t count, Location location) {
  uint32_t wanted = declaration->indices.count;
  if (count != wanted)
    fail_at(location, "'%s' has %u %s, not %u", declaration->name, wanted,
            wanted == 1 ? "index" : "indices", count);
}

static Term *read_variable(Reader *reader, const SureWord *name, uint32_t number) {
  Term *term = term_at(reader, TERM_READ, name);
  if (accept(reader, "[")) {
    do
      add_operand(reader, term, read_term(reader));
    while (accept_next_subscript(reader));
    expect(reader, "]");
  }
  SureVariable *declaration = &reader->file.declarations.items[number];
  require_subscripts(declaration, term->operands.count, name->location);
  declaration->is_read = true;
  term->number = number;
  term->type = declaration->type;
  return term;
}

static Term *read_reduction(Reader *reader, const SureWord *name) {
  Term *term = term_at(reader, TERM_REDUCTION, name);
  term->number = reader->indices.count;
  term->index = read_new_name(reader);
  bind_index(reader, term->index);
  expect(reader, ":");
  add_operand(reader, term, read_condition(reader));
  expect(reader, ";");
  const SureWord *first = reader->word;
  finish(reader, term, read_term(reader));
  LAST(term->operands)->source = source_since(reader, first);
  reader->indices.count--;
  return term;
}

static Term *read_call(Reader *reader, const SureWord *name) {
  if (reader->word->kind == WORD_NAME && is_word(reader->word + 1, ":"))
    return read_reduction(reader, name);
  Term *term = term_at(reader, TERM_CALL, name);
  do
    add_operand(reader, term, read_term(reader));
  while (accept(reader, ","));
  term_settle_type(term);
  return term;
}

static Term *read_name(Reader *reader) {
  const SureWord *name = reader->word++;
  if (accept(reader, "(")) {
    Term *call = read_call(reader, name);
    expect(reader, ")");
    return call;
  }
  uint32_t declaration = string_map_get(&reader->declarations, name->text);
  if (declaration)
    return read_variable(reader, name, declaration - 1);
  uint32_t index = index_number(reader, name->text);
  uint32_t parameter = string_map_get(&reader->parameters, name->text);
  if (!index && !parameter)
    fail_unknown(reader, name);
  Term *term = term_at(reader, index ? TERM_INDEX : TERM_PARAMETER, name);
  term->number = (index ? index : parameter) - 1;
  term->value = index ? 0 : reader->file.parameters.items[term->number].value;
  return term;
}

static Term *read_unary(Reader *reader);

static Term *read_operand(Reader *reader) {
  const SureWord *word = reader->word;
  if (word->kind == WORD_NAME)
    return read_name(reader);
  if (word->kind == WORD_NUMBER) {
    Term *number = term_at(reader, TERM_NUMBER, reader->word++);
    term_settle_type(number);
    return number;
  }
  if (accept(reader, "-") || accept(reader, "+") || accept(reader, "!") || accept(reader, "~"))
    return finish(reader, term_at(reader, TERM_OPERATOR, word), read_unary(reader));
  if (!accept(reader, "("))
    fail_expecting(reader, "a value");
  if (!starts_type(reader->word)) {
    Term *inner = read_term(reader);
    expect(reader, ")");
    return inner;
  }
  Term *cast = term_at(reader, TERM_CAST, word);
  cast->type = read_type(reader);
  expect(reader, ")");
  return finish(reader, cast, read_unary(reader));
}

static Term *read_nested(Reader *reader, Term *(*read)(Reader *reader)) {
  require_room(reader, reader->depth++, DEEPEST_TERM, "nested operations");
  Term *term = read(reader);
  reader->depth--;
  return term;
}

static Term *read_unary(Reader *reader) { return read_nested(reader, read_operand); }

// Zero for what is no binary operator.
static uint32_t precedence(const SureWord *word) {
  static const char *const levels[][4] = {
      {"||"},       {"&&"},     {"|"},          {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="},
      {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
  for (uint32_t level = 0; level < COUNT_OF(levels); level++)
    for (uint32_t index = 0; index < COUNT_OF(*levels) && levels[level][index]; index++)
      if (is_word(word, levels[level][index]))
        return level + 1;
  return 0;
}

static Term *read_binary(Reader *reader, uint32_t above) {
  Term *left = read_unary(reader);
  for (uint32_t level; (level = precedence(reader->word)) > above;) {
    Term *term = term_at(reader, TERM_OPERATOR, reader->word++);
    add_operand(reader, term, left);
    left = finish(reader, term, read_binary(reader, level));
  }
  return left;
}

static Term *read_else(Reader *reader, Term *read, const SureWord *start) {
  if (read->kind != TERM_READ)
    fail_at(reader->word->location,
            "'else' must follow a lone read\nput the two in parentheses, as in (X[i - 1] else 0)");
  read->source = source_since(reader, start);
  Term *term = term_at(reader, TERM_ELSE, reader->word++);
  add_operand(reader, term, read);
  const SureWord *other = reader->word;
  finish(reader, term, read_nested(reader, read_term));
  LAST(term->operands)->source = source_since(reader, other);
  term->source = source_since(reader, start);
  return term;
}

static Term *read_term(Reader *reader) {
  const SureWord *start = reader->word;
  Term *first = read_binary(reader, 0);
  if (is_word(reader->word, "else"))
    return read_else(reader, first, start);
  if (!is_word(reader->word, "?"))
    return first;
  Term *term = term_at(reader, TERM_OPERATOR, reader->word++);
  add_operand(reader, term, first);
  add_operand(reader, term, read_nested(reader, read_term));
  expect(reader, ":");
  return finish(reader, term, read_nested(reader, read_term));
}

// Declarations and equations

static void read_parameter(Reader *reader) {
  require_room(reader, reader->file.parameters.count, MOST_PARAMETERS, "parameters");
  Location location = reader->word->location;
  const char *name = read_new_name(reader);
  const Term *preset = accept(reader, "=") ? read_term(reader) : NULL;
  PUSH(reader->arena, &reader->file.parameters,
       (SureParameter){name, parameter_value(reader->source, name, preset, location)});
  *string_map_slot(reader->arena, &reader->parameters, name) = reader->file.parameters.count;
}

static Term *require(const Reader *reader, Term *condition, Term *more) {
  return condition ? join(reader, condition, "&&", more) : more;
}

// A subscript that is no new name is an extent in a declaration, and else the index's value.
static Term *read_subscript(Reader *reader, Term *condition, bool is_declaration) {
  const SureWord *word = reader->word;
  if (is_new_name(reader, word) && word[1].kind == WORD_SYMBOL && strchr(",:]", *word[1].text)) {
    bind_index(reader, read_new_name(reader));
    return condition;
  }
  Term *index = new_term(reader, TERM_INDEX, "", word->location), *value = read_term(reader);
  index->number = reader->indices.count;
  bind_index(reader, "");
  if (!is_declaration)
    return require(reader, condition, join(reader, index, "==", value));
  Term *zero = new_term(reader, TERM_NUMBER, "0", word->location);
  condition = require(reader, condition, join(reader, zero, "<=", index));
  return require(reader, condition, join(reader, index, "<", value));
}

// Starts a new scope of indices. Returns NULL if nothing constrains them.
static Term *read_domain(Reader *reader, bool is_declaration) {
  reader->indices = (StringVector){0};
  if (!accept(reader, "["))
    return NULL;
  Term *condition = NULL;
  const SureWord *unknown = NULL;
  do {
    const SureWord *word = reader->word;
    condition = read_subscript(reader, condition, is_declaration);
    unknown = !unknown && *LAST(reader->indices) ? word : unknown;
  } while (accept_next_subscript(reader));
  if (accept(reader, ":"))
    condition = require(reader, condition, read_condition(reader));
  else if (is_declaration && unknown)
    fail_unknown(reader, unknown);
  expect(reader, "]");
  return condition;
}

static void read_declaration(Reader *reader, VariableKind kind, ValueType type) {
  require_room(reader, reader->file.declarations.count, MOST_DECLARATIONS, "variables");
  SureVariable declaration = {.kind = kind, .type = type, .location = reader->word->location};
  declaration.name = read_new_name(reader);
  declaration.condition = read_domain(reader, true);
  declaration.indices = reader->indices;
  reader->indices = (StringVector){0};
  PUSH(reader->arena, &reader->file.declarations, declaration);
  *string_map_slot(reader->arena, &reader->declarations, declaration.name) =
      reader->file.declarations.count;
}

static void read_definition(Reader *reader) {
  require_room(reader, reader->file.definitions.count, MOST_DEFINITIONS, "equations");
  const SureWord *name = reader->word;
  if (name->kind != WORD_NAME || starts_type(name))
    fail_expecting(reader, "param, input, output, local or an equation");
  uint32_t number = string_map_get(&reader->declarations, reader->word++->text);
  if (!number)
    fail_unknown(reader, name);
  const SureVariable *declaration = &reader->file.declarations.items[number - 1];
  if (declaration->kind == VARIABLE_INPUT)
    fail_at(name->location, "'%s' is an input, so it has no equation", name->text);
  Definition definition = {.declaration = number - 1, .location = name->location};
  definition.condition = read_domain(reader, false);
  require_subscripts(declaration, reader->indices.count, name->location);
  expect(reader, "=");
  const SureWord *first = reader->word;
  definition.value = read_term(reader);
  if (definition.value->kind == TERM_REDUCTION) // as `+=` into the variable would
    definition.value->type = common_type(definition.value->type, declaration->type);
  definition.source = source_since(reader, first);
  definition.indices = reader->indices;
  reader->indices = (StringVector){0};
  PUSH(reader->arena, &reader->file.definitions, definition);
}

static void read_statement(Reader *reader) {
  static const char *const keywords[] = {
      [VARIABLE_INPUT] = "input", [VARIABLE_LOCAL] = "local", [VARIABLE_OUTPUT] = "output"};
  const SureWord *word = reader->word;
  bool declares = word[1].kind == WORD_NAME; // so a variable may be called `input`
  for (VariableKind kind = VARIABLE_INPUT; declares && kind <= VARIABLE_OUTPUT; kind++)
    if (accept(reader, keywords[kind])) {
      ValueType type = read_type(reader);
      do
        read_declaration(reader, kind, type);
      while (accept(reader, ","));
      return;
    }
  if (declares && accept(reader, "param")) {
    do
      read_parameter(reader);
    while (accept(reader, ","));
    return;
  }
  read_definition(reader);
}

SureFile sure_parse(Arena *arena, const Source *source) {
  const char *path = source->files.items[0];
  Reader reader = {.arena = arena,
                   .source = source,
                   .word = sure_words(arena, path),
                   .file.location.file = path};
  while (reader.word->kind != WORD_END) {
    read_statement(&reader);
    expect(&reader, ";");
  }
  warn_of_unused_bindings(arena, source, &reader.parameters);
  return reader.file;
}
