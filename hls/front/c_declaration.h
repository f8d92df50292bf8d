// Reads the top function's declaration with libclang, because LLVM's IR has lost the sizes of array
// arguments and has reshaped wide integers for the processor's registers.
#pragma once

#include "front/c_parser.h"

// Every plain pointer comes back as an ARGUMENT_POINTER that counts as written unless it is const.
// Only the code can tell what it really is.
Interface *read_declaration(Arena *arena, const Parser *parser, const char *file, const char *name);
