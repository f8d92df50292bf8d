// The body of the top function gets a first statement that hands the arguments to the recorder,
// which calls the function again on copies of them. Neither callers nor linkage change, so this
// works for a static function, for one in the testbench's own file, and for main.
#include "sim/intercept.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '$' ||
         (character & 0x80);
}

static const char *skip_literal(const char *text) {
  char quote = *text++;
  while (*text && *text != quote)
    text += text[0] == '\\' && text[1] ? 2 : 1;
  return *text ? text + 1 : text;
}

// What the preprocessor leaves of directives are line markers and pragmas.
static const char *skip_space(const char *text) {
  while (isspace((unsigned char)*text) || *text == '#')
    text += *text == '#' ? strcspn(text, "\n") : 1;
  return text;
}

// A word, a literal, or any other single character.
static const char *token_end(const char *token) {
  if (*token == '"' || *token == '\'')
    return skip_literal(token);
  const char *end = token;
  while (is_word_character(*end) || (isdigit((unsigned char)*token) && *end == '\''))
    end++;
  return end == token ? end + 1 : end;
}

static const char *next_token(const char *token) { return skip_space(token_end(token)); }

static bool token_is(const char *token, const char *word) {
  return (size_t)(token_end(token) - token) == strlen(word) &&
         strncmp(token, word, strlen(word)) == 0;
}

// From an opening bracket to the token after its partner.
static const char *skip_group(const char *token) {
  for (uint32_t depth = 0; *token;) {
    depth += strchr("({[", *token) != NULL;
    depth -= strchr(")}]", *token) != NULL;
    token = next_token(token);
    if (depth == 0)
      break;
  }
  return token;
}

// Given the token after a function's name, the brace that opens its body; NULL in a declaration.
static const char *body_after(const char *token) {
  while (*token == ')') // `int (name)(void)`
    token = next_token(token);
  if (*token != '(')
    return NULL;
  token = skip_group(token);
  while (*token == '[' || token_is(token, "__attribute__") || token_is(token, "__asm__") ||
         token_is(token, "asm"))
    token = skip_group(*token == '[' ? token : next_token(token));
  if (is_word_character(*token)) // declarations of parameters in the old style
    while (*token && *token != '{')
      token = next_token(token);
  return *token == '{' ? token : NULL;
}

static const char *find_body(const char *text, const char *name) {
  for (const char *token = skip_space(text); *token;) {
    const char *body = token_is(token, name) ? body_after(next_token(token)) : NULL;
    if (body)
      return body;
    token = *token == '{' ? skip_group(token) : next_token(token);
  }
  return NULL;
}

// A type that holds the same values in the same bytes as the declared one.
static const char *type_name(Arena *arena, ValueType type) {
  if (type.spelling)
    return type.spelling;
  if (type.is_float)
    return type.size == sizeof(float) ? "float" : "double";
  const char *sign = type.is_signed ? "signed" : "unsigned";
  return text_format(arena, "%s _BitInt(%u)", sign, type.size * 8);
}

static const char *call_text(Arena *arena, const Interface *interface, const char *values) {
  StringVector arguments = {0};
  FOR_EACH (argument, interface->arguments) {
    const char *place = text_format(arena, "%s[%u]", values, arguments.count);
    PUSH(arena, &arguments,
         argument->kind == ARGUMENT_SCALAR
             ? text_format(arena, "*(%s *)%s", type_name(arena, argument->type), place)
             : place);
  }
  return text_format(arena, "%s(%s)", interface->name, text_join(arena, arguments, ", "));
}

static const char *result_name(Arena *arena, const Interface *interface) {
  const char *spelling = interface->result.spelling;
  if (spelling && strstr(spelling, "(unnamed"))
    return text_format(arena, "__typeof__(%s)", call_text(arena, interface, "((void **)0)"));
  return interface->result.width ? type_name(arena, interface->result) : "char";
}

static void write_hook(Arena *arena, FILE *out, const char *text, const Interface *interface) {
  bool has_result = interface->result.width != 0;
  fprintf(out, " if (weft_intercepts()) { %s weft_result = {}; weft_record((void *[]){",
          result_name(arena, interface));
  FOR_EACH (argument, interface->arguments)
    if (!strstr(text, argument->name)) // it has no name in the source, and so no use
      fprintf(out, "(char[%u]){0}, ", argument->type.size);
    else if (argument->kind == ARGUMENT_SCALAR)
      fprintf(out, "(void *)(%s[]){%s}, ", type_name(arena, argument->type), argument->name);
    else
      fprintf(out, "(void *)%s, ", argument->name);
  fprintf(out, "(void *)&weft_result}); return%s; }", has_result ? " weft_result" : "");
}

static void write_invoke(Arena *arena, FILE *out, const Interface *interface) {
  // The declaration makes an inline definition an external one. The function is weak because a
  // static top may be in a header that several files include.
  fprintf(out, "\nextern __typeof__(%s) %s;\n", interface->name, interface->name);
  fprintf(out, "__attribute__((weak)) void weft_invoke(void **weft_values) {\n  ");
  const char *call = call_text(arena, interface, "weft_values");
  if (interface->result.width) // a struct with a const member cannot be assigned
    fprintf(out,
            "%s weft_result = %s;\n"
            "  __builtin_memcpy(weft_values[%u], &weft_result, sizeof weft_result);\n",
            result_name(arena, interface), call, interface->arguments.count);
  else
    fprintf(out, "%s;\n", call);
  fputs("}\n", out);
}

bool intercept_top(Arena *arena, FILE *out, const char *text, const Interface *interface) {
  const char *body = find_body(text, interface->name);
  if (!body) {
    fputs(text, out);
    return false;
  }
  fputs("int weft_intercepts(void); void weft_record(void **);\n", out);
  fwrite(text, 1, (size_t)(body + 1 - text), out);
  write_hook(arena, out, text, interface);
  fputs(body + 1, out);
  write_invoke(arena, out, interface);
  return true;
}

void intercept_library(Arena *arena, Command *link) {
  static const char *const names[] = {
      "memcpy",  "memmove", "memset",  "__asan_memcpy", "__asan_memmove", "__asan_memset",
      "memchr",  "memcmp",  "bcmp",    "strlen",        "strnlen",        "strchr",
      "strrchr", "strstr",  "stpcpy",  "strcpy",        "strncpy",        "strcat",
      "strncat", "strcmp",  "strncmp", "exit",          "_Exit",          "__assert_fail"};
  for (size_t index = 0; index < COUNT_OF(names); index++)
    command_add(arena, link, text_format(arena, "-Wl,--wrap=%s", names[index]), NULL);
  // The recorder looks up global variables by name, and IR made from C++ may need its library.
  command_add(arena, link, "-rdynamic", "-lstdc++", NULL);
}
