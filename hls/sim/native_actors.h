// The sources that run an actor network natively.
#pragma once

#include "front/generated_code.h"
#include "support/process.h"

#include <stdio.h>

// LLVM IR with a copy of its function for each actor, from the bitcode of each of the user's files.
void write_native_actors(Arena *arena, FILE *out, const GeneratedCode *code,
                         const CommandResult *compiled);
// The C that fires them, with the recorder's hook. Only for a testbench does the top take the
// module's name, which may be that of a library function. Returns whether the top is there.
bool write_native_network(Arena *arena, FILE *out, const GeneratedCode *code,
                          const Interface *interface, bool has_testbench);
