// Measures which way a program's branches go, and how often its loops run.
#pragma once

#include "front/front.h"

// Runs the source's `profile`, which builds under `directory`, and gives the program's graph the
// odds and laws that it finds. Where the testbench never comes, those of the source stay.
void profile_program(Arena *arena, const Source *source, const Program *program,
                     const char *directory);
