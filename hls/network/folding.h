// Finds the loops in a sequence of firings.
#pragma once

#include "network/execution.h"
#include "network/looped_schedule.h"

// The same firings in the same order.
LoopedSchedule fold_bursts(Arena *arena, BurstVector bursts);
