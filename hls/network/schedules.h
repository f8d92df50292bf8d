// Schedules of one iteration on one processor, by each algorithm, and the choice among them.
#pragma once

#include "network/least_memory.h"

enum { MAXIMUM_SCHEDULED_ACTORS = 10000, MAXIMUM_SCHEDULED_ARCS = 50000 };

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
// the cycle. Only the arcs' ends, rates and initial tokens are read, and names and locations.
NetworkSchedules network_schedules(Arena *arena, const Network *network, const char *given);
