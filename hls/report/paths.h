// What path-based scheduling reports: the states, and the cycles of each control path.
#pragma once

#include "report/report.h"

#include <jansson.h>

// Null under any other scheduler.
json_t *paths_json(Arena *arena, const Report *report);
void print_paths(Arena *arena, FILE *stream, const Report *report);
