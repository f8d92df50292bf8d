// Which names Verilog, and the tools that read it, allow.
#pragma once

#include "support/arena.h"

typedef enum {
  NAME_FREE,
  NAME_KEYWORD, // of Verilog-2005 or SystemVerilog
  NAME_REFUSED, // no keyword, but Verilator or Icarus takes it for one
  NAME_OF_CPP,  // legal, but Verilator warns of it, since its models are C++
} NameClass;

NameClass identifier_class(const char *name);

// Any text spelled as a simple identifier, which may still be a reserved one. ASCII punctuation
// becomes `_`, and other bytes `_` and two hexadecimal digits.
const char *identifier_from_text(Arena *arena, const char *text);
