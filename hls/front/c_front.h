// The stages of the C front end, for those who put a module together themselves.
#pragma once

#include "front/llvm_unit.h"

Unit unit_create(Arena *arena, const Source *source);
void unit_destroy(Unit *unit);
// Of a unit that has its module, its top, and an interface with directives.
Graph *build_generated_top(Unit *unit);
