// Any scheduled system as an ordinary graph.
#pragma once

#include "systolic/mapping.h"

// Loops that compute one point after another, in the order of their times. If they would be too
// large, this gives NULL and a clause that says why.
Graph *generate_loops(Arena *arena, const System *system, const Mapping *mapping,
                      const char **excess);
