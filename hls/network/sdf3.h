// Reads a synchronous dataflow graph in the XML of the SDF3 tools.
#pragma once

#include "network/network.h"

bool is_sdf3_file(const char *path);
// It is named for the file, and its actors have no code.
Network *sdf3_read(Arena *arena, const char *path);
