// What the targets for networks do with one that has been read.
#pragma once

#include "network/repetitions.h"
#include "network/schedules.h"
#include "network/throughput.h"

#include <string.h>

// The analyses of a longer iteration may use all of their fixed effort, which takes seconds.
static inline bool is_quick_to_analyse(Arena *arena, const Network *network) {
  enum { MOST_FIRINGS = 1000 };
  const uint64_t *repetitions = network_repetitions(arena, network);
  uint64_t firings = 0;
  for (ActorId actor = 0; actor < network->actors.count; actor++)
    firings += repetitions[actor];
  return firings <= MOST_FIRINGS;
}

// The text of the schedule that is kept must read back as the same schedule.
static inline void analyse(Arena *arena, const Network *network, const char *given) {
  NetworkSchedules schedules = network_schedules(arena, network, given);
  ASSERT(schedules.least.lower_bound <= schedules.least.buffers.total &&
         schedules.least.buffers.total <= schedules.chosen.buffers.total);
  const char *text = looped_text(arena, network, &schedules.chosen.schedule);
  NetworkSchedule again = network_schedules(arena, network, text).chosen;
  ASSERT(again.buffers.total == schedules.chosen.buffers.total);
  ASSERT(!strcmp(text, looped_text(arena, network, &again.schedule)));
  ASSERT(find_throughput(arena, network, schedules.repetitions).period >= 1);
}
