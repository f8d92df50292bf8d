// Looped schedules that name each actor once, wherever the cycles of the network allow one.
#pragma once

#include "network/looped_schedule.h"
#include "network/orders.h"

// Deadlock is an error that names the cycle.
LoopedSchedule single_appearance_schedule(Arena *arena, const Network *network,
                                          const RateGraph *graph, Ordering *ordering);
