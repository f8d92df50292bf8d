// The text of --schedule, such as A(2B(2C)) or "source (2 filter) sink".
#pragma once

#include "network/looped_schedule.h"

// A valid schedule of the network, which must be free of deadlock; else an error that says why not.
LoopedSchedule parse_schedule(Arena *arena, const Network *network, const uint64_t *repetitions,
                              const char *text);
