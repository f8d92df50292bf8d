// The most tokens that each arc holds under a schedule. A firing takes its tokens, then gives.
#pragma once

#include "network/looped_schedule.h"

typedef struct {
  uint64_t *of_arc; // a self-loop has its initial tokens here
  uint64_t total;   // without self-loops
} Buffers;

// Of a valid schedule. No loop is expanded.
Buffers schedule_buffers(Arena *arena, const Network *network, const LoopedSchedule *schedule);
// The first arc that some firing finds short of tokens, or the count of arcs if there is none.
ArcId schedule_starved_arc(Arena *arena, const Network *network, const LoopedSchedule *schedule);
