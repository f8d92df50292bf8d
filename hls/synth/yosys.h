// Runs of Yosys. Each leaves NAME.ys and NAME.log in its directory, so that it can be repeated.
#pragma once

#include "synth/family.h"

// A newer Yosys notes what it has flattened in cells, which neither its `sta` nor an older nextpnr
// can take.
#define YOSYS_DROP_SCOPES "delete t:$scopeinfo\n"

// Fails unless it is installed.
void yosys_require(Arena *arena);
// `product` is the file of the directory that the script writes, or NULL.
void yosys_run(Arena *arena, const char *directory, const char *name, const char *script,
               const char *product);
// Maps a module to the library's cells, which the command `writer` puts into `product`. `source`
// is the path of its Verilog from the directory, and has no blanks.
void yosys_map(Arena *arena, const char *directory, const Library *library, const char *module,
               const char *source, const char *writer, const char *product);
