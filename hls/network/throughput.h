// How fast a network runs when each actor has hardware of its own, and the queues that takes.
#pragma once

#include "network/network.h"

typedef struct {
  double period;          // cycles an iteration, with queues of any depth
  bool is_exact;          // else the network is too large, and the period is a lower bound
  IndexVector bottleneck; // one actor, or the actors of a cycle in order
  uint64_t *depths; // by arc, initial tokens included: they reach the period, without deadlock
} Throughput;

// Of a network that network_schedules accepts. A firing starts once its tokens are there, there is
// room for its results, and Actor.cycles, at least one, have passed since the last began. It ends
// that long or Actor.latency after its start, and then frees its room and gives its tokens.
// Hardware that is never later than this is at least as fast, and as free of deadlock.
Throughput find_throughput(Arena *arena, const Network *network, const uint64_t *repetitions);
