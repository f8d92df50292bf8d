// cgraph keeps no positions, so these skim the text for where things are written.
#pragma once

#include "front/dot_file.h"

// Gives nodes and edges what cgraph loses: locations, groups, and names that start with `%`.
void dot_locate_all(Arena *arena, DotFile *file);
// The first attribute of that name.
Location dot_locate_name(const DotFile *file, const char *name);
// The line, with the column of the text if that stands there just once.
Location dot_locate_text(Arena *arena, const DotFile *file, uint32_t line, const char *text);
