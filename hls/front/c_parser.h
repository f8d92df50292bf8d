// The user's C files as libclang sees them.
#pragma once

#include "front/front.h"

#include <clang-c/Index.h>

typedef struct Parser Parser;

// Only for files that clang has compiled: what crashes or stalls that would do the same to weft.
Parser *parser_create(Arena *arena, const Source *source);
void parser_destroy(Parser *parser);

// The definition of a function, or a null cursor.
CXCursor parser_find_in_file(const Parser *parser, const char *file, const char *name);
// The one definition among all the files, or a null cursor. Sets the file that has it.
CXCursor parser_find_function(Arena *arena, const Parser *parser, const char *name,
                              const char **file);
// The pragmas of all the files.
DirectiveVector read_directives(Arena *arena, const Parser *parser);
