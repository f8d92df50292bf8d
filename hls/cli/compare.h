// `weft compare`: builds one program under every scheduler, and writes no file.
#pragma once

#include "flow/settings.h"
#include "front/front.h"

// If no scheduler meets the constraints, that ends the program with an error.
void compare_schedulers(Arena *arena, const Source *source, const Program *program,
                        Settings settings);
