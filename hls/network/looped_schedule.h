// A sequence of firings with loops in it, such as A(2B(2C)).
#pragma once

#include "network/network.h"

typedef struct LoopedSchedule {
  uint64_t count;                     // of firings, or of runs of the body
  ActorId actor;                      // NO_ACTOR for a loop
  VECTOR(struct LoopedSchedule) body; // of a loop
} LoopedSchedule;

// Loops nest no deeper than this in any schedule, so a walk of one may recurse.
enum { MAXIMUM_SCHEDULE_DEPTH = 256 };

LoopedSchedule looped_firings(ActorId actor, uint64_t count);
// A loop that runs once and has nothing in it yet.
LoopedSchedule looped_empty(void);
// Appends `count` runs of `part` to a loop's body, without a loop that runs once or has one member.
void looped_append(Arena *arena, LoopedSchedule *loop, LoopedSchedule part, uint64_t count);

// How often actors are named in it.
uint64_t looped_appearances(const LoopedSchedule *schedule);
// As --schedule reads it.
const char *looped_text(Arena *arena, const Network *network, const LoopedSchedule *schedule);
// A name with one of these, or that starts with a digit, is written in double quotes.
#define SCHEDULE_PUNCTUATION "()\", \t\r\n"
