// Modulo scheduling: iterations start a fixed interval apart and overlap.
#pragma once

#include "schedule/problem.h"

// The least interval that the units allow, and the resource that sets it (or NO_RESOURCE).
uint32_t resource_interval(Arena *arena, const Problem *problem, uint32_t *resource);

// At the first interval from `least` to `most` that works; the interval is zero if none does.
Solution schedule_modulo(Arena *arena, const Problem *problem, uint32_t least, uint32_t most);
