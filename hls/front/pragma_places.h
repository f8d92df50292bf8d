// Finds the function, loop or branch that each pragma governs.
#pragma once

#include "front/pragma_probes.h"

// The probed text has lost the columns, so places come from the same region of the file as written.
void place_pragmas(Arena *arena, const ProbedFile *file, CXTranslationUnit written);
