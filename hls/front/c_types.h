// Turns libclang's types and declarations into ours.
#pragma once

#include "ir/interface.h"

#include <clang-c/Index.h>

// The argument or result being read.
typedef struct {
  Arena *arena;
  const char *description;
  Location location;
} Subject;

// Refuses a type that cannot be a port.
ValueType read_value_type(const Subject *subject, CXType type);

// What a pragma needs to know of a variable or parameter.
Declaration read_declared_variable(Arena *arena, CXCursor cursor);

bool is_array(CXType type);
// The type of the words of a WEFT_STREAM; an invalid one for any other type.
CXType stream_word_type(CXType type);
// Moves one of libclang's strings into the arena.
const char *take_string(Arena *arena, CXString string);
// Where the user sees it: after #line, and at the use of a macro.
Location source_location(Arena *arena, CXSourceLocation place);
Location cursor_location(Arena *arena, CXCursor cursor);
const char *cursor_name(Arena *arena, CXCursor cursor);
// One that has none is named after its index.
const char *parameter_name(Arena *arena, CXCursor parameter, uint32_t index);
