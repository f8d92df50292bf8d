// The shape of control in which loop nests are analysed.
#pragma once

#include "ir/graph.h"

// A copy in which each loop has one way in and one way round, and branches in a body are
// predicates, as they would be in a pipeline. Arrays stay as the source has them.
Graph *with_plain_control(Arena *arena, const Graph *source);
