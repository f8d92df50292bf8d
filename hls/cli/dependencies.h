// The files that a design is made from, and a rule that tells make of them.
#pragma once

#include "cli/request.h"

#include <stdio.h>

// Each of them once, with those of the command line first. Ask when the program has been read, and
// before any tool has run.
StringVector find_dependencies(const Request *request);
// The text of TOP.d.
void depfile_print(FILE *out, StringVector outputs, StringVector dependencies,
                   const Source *source);
