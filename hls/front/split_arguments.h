// Gives each part of a partitioned argument ports of its own.
#pragma once

#include "ir/graph.h"

// The graph gets a new interface, whose `source` is the old one. Its memory stays whole until
// opt/partition_memories.c, since only unrolled loops show which part an access goes to.
void split_arguments(Arena *arena, Graph *graph);
