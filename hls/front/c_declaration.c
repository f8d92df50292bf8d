#include "front/c_declaration.h"

#include "front/c_types.h"
#include "support/text.h"

enum { MAXIMUM_ARGUMENT_LENGTH = 1 << 30 };

// Strips the dimensions of an array, multiplying them into the argument's length.
static CXType read_dimensions(const Subject *subject, CXType type, Argument *argument) {
  for (; is_array(type); type = clang_getArrayElementType(type)) {
    argument->kind = ARGUMENT_ARRAY;
    argument->is_written &= !clang_isConstQualifiedType(type);
    uint64_t length = type.kind == CXType_ConstantArray ? (uint64_t)clang_getArraySize(type) : 0;
    if (length > MAXIMUM_ARGUMENT_LENGTH || argument->length * length > MAXIMUM_ARGUMENT_LENGTH)
      fail_at(subject->location,
              "%s has more than the limit of %d elements\npass a part of it in each call",
              subject->description, MAXIMUM_ARGUMENT_LENGTH);
    argument->length *= length;
  }
  argument->is_written &= !clang_isConstQualifiedType(type);
  return type;
}

static ValueType read_element(const Subject *subject, CXType type, Argument *argument) {
  CXType word = stream_word_type(type);
  if (word.kind == CXType_Invalid)
    return read_value_type(subject, type);
  if (argument->kind != ARGUMENT_POINTER)
    fail_at(subject->location, "%s is %s\npass a pointer to each stream", subject->description,
            argument->kind == ARGUMENT_ARRAY ? "an array of streams" : "a copy of a stream");
  argument->kind = ARGUMENT_STREAM;
  return read_value_type(subject, word);
}

static Argument read_argument(Arena *arena, CXCursor cursor, uint32_t index) {
  Argument argument = {.name = parameter_name(arena, cursor, index),
                       .is_read = true,
                       .location = cursor_location(arena, cursor)};
  Subject subject = {arena, text_format(arena, "argument '%s'", argument.name), argument.location};
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  if (type.kind != CXType_Pointer && !is_array(type)) {
    argument.type = read_element(&subject, clang_getCursorType(cursor), &argument);
    return argument;
  }
  argument.kind = ARGUMENT_POINTER;
  argument.is_written = true;
  if (type.kind == CXType_Pointer)
    type = clang_getPointeeType(type);
  else
    argument.length = 1;
  argument.type = read_element(&subject, read_dimensions(&subject, type, &argument), &argument);
  return argument;
}

static Interface *read_function(Arena *arena, CXCursor function, const char *name) {
  Interface *interface = NEW(arena, Interface);
  interface->name = text_format(arena, "%s", name);
  interface->location = cursor_location(arena, function);
  if (clang_Cursor_isVariadic(function))
    fail_at(interface->location, "the top function takes a variable number of arguments\n"
                                 "give it a fixed list of them");
  for (int index = 0; index < clang_Cursor_getNumArguments(function); index++)
    PUSH(arena, &interface->arguments,
         read_argument(arena, clang_Cursor_getArgument(function, index), index));
  CXType result = clang_getCursorResultType(function);
  if (clang_getCanonicalType(result).kind != CXType_Void)
    interface->result =
        read_value_type(&(Subject){arena, "the result", interface->location}, result);
  return interface;
}

Interface *read_declaration(Arena *arena, const Parser *parser, const char *file,
                            const char *name) {
  CXCursor found = parser_find_in_file(parser, file, name);
  if (clang_Cursor_isNull(found))
    fail_at((Location){.file = file},
            "no function is declared as '%s'\nremove the attribute or label that renames it", name);
  return read_function(arena, found, name);
}
