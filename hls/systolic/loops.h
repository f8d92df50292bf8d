// Any scheduled system as an ordinary graph.
#pragma once

#include "systolic/mapping.h"

// Loops that compute one point after another, in the order of their times.
Graph *generate_loops(Arena *arena, const System *system, const Mapping *mapping);
