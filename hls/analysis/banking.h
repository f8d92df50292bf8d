// How to deal a memory's words out to several, so that the accesses of its loops find enough ports.
#pragma once

#include "analysis/index_division.h"

// The accesses of each memory in one block.
typedef struct {
  double runs; // likely, in a call
  NodeVector *accesses;
} Traffic;

typedef VECTOR(Traffic) TrafficVector;

// For the blocks that have accesses.
TrafficVector find_traffic(Arena *arena, const LoopForest *forest);

// The cycles of a call, if only ports held it back.
double traffic_cycles(TrafficVector traffic, uint32_t memory_count);
// A small table is LUTs, and has a port for each load. So has what is partitioned completely.
bool memory_has_few_ports(const Memory *memory);

typedef struct {
  Banking banking;     // of one bank if none pays
  double saved_cycles; // in a call
} BankingChoice;

// Blocks are taken to last at least as long as the ports of the memories that `stay_whole` need.
BankingChoice choose_banking(Linearity *linearity, TrafficVector traffic, MemoryId memory,
                             const bool *stay_whole);
