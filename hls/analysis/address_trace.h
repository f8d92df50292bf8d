// Where indices follow from the counters alone, however crookedly, running the counters shows
// exactly which accesses of a loop meet, and how many iterations apart.
#pragma once

#include "analysis/loops.h"

// Notes that in the subscripts, for those loops of one block where the subscripts leave it open and
// the run is short. The notes live in the arena.
void trace_addresses(Arena *arena, Graph *graph);
