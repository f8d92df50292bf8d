// The loops that must have ended before a call can, with no token of their own to say so.
#pragma once

#include "elastic/routes.h"

// For each block, whether it heads one.
bool *find_awaited_loops(const Steering *steering, const LoopForest *forest);
