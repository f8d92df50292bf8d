// Turns the C type of an argument or result into the value on a port.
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

bool is_array(CXType type);
// The type of the words of a WEFT_STREAM; an invalid one for any other type.
CXType stream_word_type(CXType type);
// Moves one of libclang's strings into the arena.
const char *take_string(Arena *arena, CXString string);
// Where the user sees it: after #line, and at the use of a macro.
Location source_location(Arena *arena, CXSourceLocation place);
