// Schedules of one iteration on one processor, by each algorithm, and the choice among them.
#pragma once

#include "network/least_memory.h"

typedef struct {
  const char *algorithm;   // "apgan", "rpmc", "list" or "given"
  LoopedSchedule schedule; // a loop that runs once
  Buffers buffers;
} NetworkSchedule;

typedef struct {
  uint64_t *repetitions; // by actor
  VECTOR(NetworkSchedule) all;
  NetworkSchedule chosen; // the given one, else that of fewest appearances, then of least memory
  LeastMemory least;
} NetworkSchedules;

// `given` is the text of --schedule, or NULL. Inconsistent rates and deadlock are errors that name
// the cycle. The network's arcs must be listed.
NetworkSchedules network_schedules(Arena *arena, const Network *network, const char *given);
// The same errors, where only the repetitions are wanted.
uint64_t *live_repetitions(Arena *arena, const Network *network);
