// The stages of the C front end, for those who put a module together themselves.
#pragma once

#include "front/llvm_unit.h"

Unit unit_create(Arena *arena, const Source *source);
void unit_destroy(Unit *unit);
// These take a unit that has its module, its top and its interface. The first only inlines.
void flatten_top(Unit *unit);
Graph *build_generated_top(Unit *unit);
