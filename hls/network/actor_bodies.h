// The C of the task that is one actor, in two forms.
#pragma once

#include "network/glue.h"

// Both write a function with a stream for each input arc and then each output arc. An input or
// output node has its own stream last.

// A call is a firing: it reads all its words, computes, and writes.
void write_whole_firing(Arena *arena, Glue *glue, const Network *network, const Actor *actor);

// A call is a step, which moves at most one word of each stream and reads before all else. So
// calls can overlap, and one that waits for a word holds back no earlier call's results.
void write_firing_step(Arena *arena, Glue *glue, const Network *network, const Actor *actor);
uint64_t steps_in_firing(const Actor *actor);
