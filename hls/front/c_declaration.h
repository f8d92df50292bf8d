// Reads the top function's declaration with libclang, because LLVM's IR has lost the sizes of array
// arguments and has reshaped wide integers for the processor's registers.
#pragma once

#include "front/front.h"

#include <clang-c/Index.h>

typedef struct Parser Parser;

// Parses the C files on a thread of its own while clang runs.
Parser *parser_start(Arena *arena, const Source *source);
// Must come before anything that may end the program.
void parser_wait(Parser *parser);
void parser_destroy(Parser *parser);

// Every plain pointer comes back as an ARGUMENT_POINTER that counts as written unless it is const.
// Only the code can tell what it really is.
Interface *read_declaration(Arena *arena, Parser *parser, const char *file, const char *name);
// The one definition among all the files, or a null cursor. Sets the file that has it.
CXCursor parser_find_function(Arena *arena, const Parser *parser, const char *name,
                              const char **file);
// The pragmas of all the files.
DirectiveVector read_directives(Arena *arena, const Parser *parser);
