#include "network/glue.h"

#include "front/generated_code.h"
#include "ir/identifier.h"
#include "support/bits.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_STACK_ARRAY = 16 << 10, LONGEST_STEM = 40 };

typedef struct {
  Interface *interface;
  StringVector lines;
} Function;

struct Glue {
  Arena *arena;
  CSession *session;
  StringVector declarations, outside;
  StringMap declared; // the names of types and instances
  StringVector symbols;
  Map symbol_numbers; // from an actor's address to its instance, counting from 1
  VECTOR(Function) functions;
  uint32_t name_count;
  bool is_outside;
};

Glue *glue_begin(Arena *arena, CSession *session) {
  Glue *glue = NEW(arena, Glue);
  *glue = (Glue){.arena = arena, .session = session};
  return glue;
}

void glue_line(Glue *glue, Location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  ASSERT(vasprintf(&text, format, arguments) >= 0);
  va_end(arguments);
  PUSH(glue->arena, glue->is_outside ? &glue->outside : &LAST(glue->functions).lines,
       text_format(glue->arena, "%s%s\n", location.file ? line_marker(glue->arena, location) : "",
                   text));
  free(text);
}

void glue_outside(Glue *glue, bool is_outside) { glue->is_outside = is_outside; }

const char *glue_name(Glue *glue, const char *text) {
  return text_format(glue->arena, "%.*s_%u", LONGEST_STEM, identifier_from_text(glue->arena, text),
                     glue->name_count++);
}

static bool is_new(Glue *glue, const char *name) {
  return !(*string_map_slot(glue->arena, &glue->declared, name))++;
}

// A word is one integer, or a struct of several, each of so many bytes.
static uint32_t piece_size(TokenType type) { return MIN(MIN(type.alignment, type.word.size), 8); }

const char *glue_word_type(Glue *glue, TokenType type) {
  uint32_t size = type.word.size, piece = piece_size(type);
  const char *integer = text_format(glue->arena, "__UINT%u_TYPE__", 8 * piece);
  if (piece == size)
    return integer;
  const char *name = text_format(glue->arena, "WeftWord%uBy%u", size, piece);
  if (is_new(glue, name))
    PUSH(glue->arena, &glue->declarations,
         text_format(glue->arena, "typedef struct { %s pieces[%u]; } %s;\n", integer, size / piece,
                     name));
  return name;
}

bool glue_fits_stack(TokenType type, uint64_t words) {
  return words * type.word.size <= LARGEST_STACK_ARRAY;
}

void glue_declare_array(Glue *glue, Location location, const char *name, TokenType type,
                        uint64_t words, bool is_static) {
  glue_line(glue, location, "%s_Alignas(%u) %s %s[%" PRIu64 "];", is_static ? "static " : "",
            type.alignment, glue_word_type(glue, type), name, words);
}

const char *glue_array(Glue *glue, Location location, const char *text, TokenType type,
                       uint64_t words, bool is_static) {
  const char *name = glue_name(glue, text);
  glue_declare_array(glue, location, name, type, words, is_static || !glue_fits_stack(type, words));
  return name;
}

// Braces may be left out round the pieces of a word.
const char *glue_words(Glue *glue, TokenType type, const uint64_t *limbs, uint64_t count) {
  uint32_t stride = words_for_width(type.word.width), step = 8 * piece_size(type);
  StringVector pieces = {0};
  for (uint64_t word = 0; limbs && word < count; word++)
    for (uint32_t low = 0; low < 8 * type.word.size; low += step)
      PUSH(glue->arena, &pieces,
           text_format(glue->arena, "0x%" PRIx64,
                       low / 64 < stride
                           ? limbs[(word * stride) + (low / 64)] >> low % 64 & low_mask(step)
                           : 0));
  return text_format(glue->arena, "{%s}",
                     pieces.count ? text_join(glue->arena, pieces, ", ") : "0");
}

// Such as "void *stream0, void *stream1".
static const char *pointer_list(Arena *arena, uint32_t count) {
  StringVector parameters = {0};
  while (parameters.count < count)
    PUSH(arena, &parameters,
         text_format(arena, "void *%s", generated_parameter(arena, parameters.count)));
  return count ? text_join(arena, parameters, ", ") : "void";
}

static IndexVector single_tokens(Arena *arena, const Actor *actor, const Signature *signature) {
  IndexVector pointers = {0};
  for (uint32_t index = 0; index < signature->parameters.count; index++) {
    const Parameter *parameter = &signature->parameters.items[index];
    FOR_EACH (port, actor->ports)
      if (!parameter->count && port->rate == 1 && !strcmp(port->name, parameter->name))
        PUSH(arena, &pointers, index);
  }
  return pointers;
}

const char *glue_firing(Glue *glue, const Actor *actor, StringVector places) {
  Arena *arena = glue->arena;
  const Signature *signature = c_session_signature(glue->session, actor->function, actor->location);
  ASSERT(places.count == signature->parameters.count);
  uint32_t *number = map_slot(arena, &glue->symbol_numbers, (uintptr_t)actor);
  if (!*number) {
    PUSH(arena, &glue->symbols,
         c_session_add_instance(glue->session, signature, single_tokens(arena, actor, signature)));
    *number = glue->symbols.count;
  }
  const char *symbol = glue->symbols.items[*number - 1];
  if (is_new(glue, symbol))
    PUSH(arena, &glue->declarations,
         text_format(arena, "void %s(%s);\n", symbol, pointer_list(arena, places.count)));
  return text_format(arena, "%s(%s);", symbol, text_join(arena, places, ", "));
}

Interface *glue_function(Glue *glue, const char *name, Location location) {
  Interface *interface = NEW(glue->arena, Interface);
  *interface = (Interface){.name = name, .location = location};
  PUSH(glue->arena, &glue->functions, (Function){.interface = interface});
  return interface;
}

uint32_t glue_function_count(const Glue *glue) { return glue->functions.count; }

Interface *glue_interface(const Glue *glue, uint32_t function) {
  return glue->functions.items[function].interface;
}

const char *glue_stream(Glue *glue, const char *name, TokenType type, bool is_written,
                        Location location) {
  Interface *interface = LAST(glue->functions).interface;
  PUSH(glue->arena, &interface->arguments,
       (Argument){.name = name,
                  .kind = ARGUMENT_STREAM,
                  .type = type.word,
                  .is_read = !is_written,
                  .is_written = is_written,
                  .location = location});
  return generated_parameter(glue->arena, interface->arguments.count - 1);
}

const char *glue_move(Glue *glue, const char *stream, bool is_put, const char *word) {
  return text_format(glue->arena, "weft_stream_%s(%s, &%s, sizeof %s);", is_put ? "put" : "take",
                     stream, word, word);
}

static const char *function_symbol(Arena *arena, uint32_t index) {
  return text_format(arena, "weft_network%u", index);
}

static const char *text_of_first(const Glue *glue, uint32_t count) {
  Arena *arena = glue->arena;
  StringVector parts = {0};
  PUSH(arena, &parts, "#include <weft/stream.h>\n");
  PUSH(arena, &parts, text_join(arena, glue->declarations, ""));
  PUSH(arena, &parts, text_join(arena, glue->outside, ""));
  for (uint32_t index = 0; index < count; index++) {
    const Function *function = &glue->functions.items[index];
    PUSH(arena, &parts,
         text_format(arena, "%svoid %s(%s) {\n%s}\n",
                     line_marker(arena, function->interface->location),
                     function_symbol(arena, index),
                     pointer_list(arena, function->interface->arguments.count),
                     text_join(arena, function->lines, "")));
  }
  return text_join(arena, parts, "");
}

Graph **glue_build(Glue *glue) {
  uint32_t count = glue->functions.count;
  GeneratedTop *tops = NEW_ARRAY(glue->arena, GeneratedTop, count);
  for (uint32_t index = 0; index < count; index++)
    tops[index] =
        (GeneratedTop){function_symbol(glue->arena, index), glue->functions.items[index].interface};
  return c_session_build(glue->session, text_of_first(glue, count), tops, count);
}

Program glue_program(Glue *glue, Graph *first) {
  warn_of_directives(first->interface);
  const char *symbol = function_symbol(glue->arena, 0);
  return (Program){.language = LANGUAGE_C,
                   .graph = first,
                   .symbol = symbol,
                   .generated = c_session_code(glue->session, text_of_first(glue, 1), symbol)};
}
