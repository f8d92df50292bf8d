// Branches on a value that is always one of a few constants, each of which is set on some way to
// the branch and used once: the return from a shared function, or the test of a flag.
#pragma once

#include "analysis/loops.h"

// Each time one of these exits is taken, the dispatch will take that one.
typedef struct {
  NodeVector causes;
  NodeId effect;
} Consequence;

typedef VECTOR(Consequence) Dispatch;

// Empty where the block ends in no such branch. `accesses` lists those of each memory.
Dispatch find_dispatch(Arena *arena, const LoopForest *forest, const NodeVector *accesses,
                       BlockId block);

// The traffic, by node, that each exit of a dispatch has if all follow their causes and the other
// exits keep their odds; NULL if that has no end. A dispatch that is reached more or less often
// than its causes say gets none.
double *dispatch_traffic(Arena *arena, const LoopForest *forest, const Dispatch *dispatches);
