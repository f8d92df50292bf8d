// Has cgraph parse a DOT file, and copies out all that it finds.
#pragma once

#include "front/dot_file.h"

// Takes a file with its path and text. Returns the name of each attribute in use, with its owner.
DotKeys cgraph_read(Arena *arena, DotFile *file);
