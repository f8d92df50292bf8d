// The balance equations: how often each actor fires so that every queue ends as it began.
#pragma once

#include "network/network.h"

// Of one iteration, over all actors and over all arcs.
#define MAXIMUM_FIRINGS UINT64_C(1000000000000000)
#define MAXIMUM_TOKENS UINT64_C(1000000000000000000)

// The least counts, by actor; each unconnected part has its own. Inconsistent rates are an error
// that names the cycle, and so is an iteration past the limits.
uint64_t *network_repetitions(Arena *arena, const Network *network);
