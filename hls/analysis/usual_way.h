// The way that most iterations take through the blocks of a loop, by their traffic.
#pragma once

#include "analysis/loops.h"

#define USUAL_SHARE 0.7 // of the iterations, at the least

// The likeliest of a block's exits that stay in the loop.
NodeId usual_exit(const LoopForest *forest, const Loop *loop, BlockId block);
// Whether there is such a way, which could be a pipeline if the other blocks were out of it.
bool loop_has_rare_arms(const LoopForest *forest, const Loop *loop);
