#include "front/c_signature.h"

#include "front/c_parser.h"
#include "front/c_types.h"
#include "support/bits.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_PARAMETER_BYTES = 16 << 20 };

static const char *number_identity(Arena *arena, ValueType type) {
  return text_format(arena, "%s%u", type.is_float ? "f" : type.is_signed ? "s" : "u", type.width);
}

TokenType plain_token(Arena *arena, uint32_t width, bool is_signed) {
  ValueType word = {.width = width, .is_signed = is_signed, .size = width / 8};
  return (TokenType){word,
                     1,
                     false,
                     word.size,
                     text_format(arena, "%sint%u_t", is_signed ? "" : "u", width),
                     number_identity(arena, word)};
}

static const char *spell(Arena *arena, CXType type) {
  const char *text = take_string(arena, clang_getTypeSpelling(type));
  return strncmp(text, "const ", strlen("const ")) == 0 ? text + strlen("const ") : text;
}

// Two files may give one name to different structs.
static const char *record_identity(Arena *arena, CXType type, ValueType word) {
  uint64_t hash = (uint64_t)clang_Type_getSizeOf(type);
  FOR_EACH (member, word.members)
    hash = hash_combine(hash_combine(hash, (uint64_t)member->low << 32 | member->width),
                        2 * member->is_signed + member->is_float);
  return text_format(arena, "%s %" PRIx64, spell(arena, clang_getUnqualifiedType(type)), hash);
}

static TokenType read_element(const Subject *subject, CXType type) {
  Arena *arena = subject->arena;
  if (stream_word_type(type).kind != CXType_Invalid)
    fail_at(subject->location,
            "%s is a stream\nan actor takes and gives its tokens as values or arrays",
            subject->description);
  long long size = clang_Type_getSizeOf(type), alignment = clang_Type_getAlignOf(type);
  TokenType token;
  if (size > MAXIMUM_WIDTH / 8 && type.kind == CXType_Record) {
    token = plain_token(arena, 8 * (uint32_t)MIN(alignment, 8), false);
    token.is_in_pieces = true;
    token.words = (uint64_t)size / token.word.size;
  } else {
    token = (TokenType){read_value_type(subject, type), .words = 1};
  }
  token.alignment = (uint32_t)alignment;
  token.identity = type.kind == CXType_Record || type.kind == CXType_Complex
                       ? record_identity(arena, type, token.word)
                       : number_identity(arena, token.word);
  return token;
}

static void read_token(const Subject *subject, CXType written, Parameter *parameter) {
  const char *dimensions = "";
  uint64_t elements = 1;
  CXType type = clang_getCanonicalType(written);
  for (; is_array(type); type = clang_getArrayElementType(type)) {
    if (clang_getArraySize(type) <= 0)
      fail_at(subject->location,
              "the tokens of %s have no fixed size\ngive each dimension a constant length",
              subject->description);
    parameter->is_output &= !clang_isConstQualifiedType(type);
    elements *= (uint64_t)clang_getArraySize(type);
    dimensions = text_format(subject->arena, "%s[%lld]", dimensions, clang_getArraySize(type));
  }
  parameter->is_output &= !clang_isConstQualifiedType(type);
  TokenType *token = &parameter->type;
  *token = read_element(subject, type);
  token->words *= elements;
  token->identity = text_format(subject->arena, "%s%s", token->identity, dimensions);
  token->spelling = spell(subject->arena, written);
  if (MAX(parameter->count, 1) * token->words * token->word.size > MOST_PARAMETER_BYTES)
    fail_at(subject->location,
            "%s is larger than the limit of %d MB\npass a part of it in each firing",
            subject->description, MOST_PARAMETER_BYTES >> 20);
}

static Parameter read_parameter(Arena *arena, CXCursor cursor, uint32_t index) {
  Parameter parameter = {.name = parameter_name(arena, cursor, index),
                         .location = cursor_location(arena, cursor)};
  CXType type = clang_getCursorType(cursor), canonical = clang_getCanonicalType(type);
  CXType outer = type.kind == canonical.kind ? type : canonical; // typedefs read better
  if (is_array(outer)) {
    parameter.is_output = !clang_isConstQualifiedType(canonical);
    parameter.count = (uint64_t)MAX(clang_getArraySize(outer), 0);
    type = clang_getArrayElementType(outer);
  } else if (outer.kind == CXType_Pointer) {
    parameter.is_output = true;
    type = clang_getPointeeType(outer);
  } else {
    parameter.is_value = true;
    parameter.count = 1;
  }
  read_token(
      &(Subject){arena, text_format(arena, "parameter '%s'", parameter.name), parameter.location},
      type, &parameter);
  return parameter;
}

Signature *read_actor_signature(Arena *arena, const Parser *parser, const char *function) {
  Signature *signature = NEW(arena, Signature);
  CXCursor cursor = parser_find_function(arena, parser, function, &signature->file);
  if (clang_Cursor_isNull(cursor))
    return NULL;
  signature->function = function;
  signature->location = cursor_location(arena, cursor);
  if (clang_Cursor_isVariadic(cursor))
    fail_at(signature->location,
            "an actor takes a variable number of arguments\ngive it a fixed list of them");
  for (int index = 0; index < clang_Cursor_getNumArguments(cursor); index++)
    PUSH(arena, &signature->parameters,
         read_parameter(arena, clang_Cursor_getArgument(cursor, index), index));
  CXType type = clang_getCursorResultType(cursor);
  if (clang_getCanonicalType(type).kind != CXType_Void) {
    Parameter result = {"return", .is_value = true, .count = 1, .location = signature->location};
    read_token(&(Subject){arena, "the result", signature->location}, type, &result);
    result.is_output = true;
    PUSH(arena, &signature->parameters, result);
  }
  return signature;
}
