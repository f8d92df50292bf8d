// How to deal a memory's words out to several, so that the accesses of its loops find enough ports.
#pragma once

#include "analysis/linear.h"

// Runs of `run` words go to the banks in turn.
typedef struct {
  uint32_t run, count;
} Banking;

// An access may go to bank `first`, and to every `step`th after it.
typedef struct {
  uint32_t first, step;
} Banks;

Banks banks_of(const Graph *graph, const Linear *index, Banking banking);

// Whether the index is `quotient * divisor + remainder` for two forms, and which.
bool linear_divide(const Graph *graph, const Linear *index, uint32_t divisor, Linear *quotient,
                   Linear *remainder);
// The greatest factor of `divisor` that the terms of an index keep to.
uint32_t linear_common_factor(const Graph *graph, const Linear *index, uint32_t divisor);
// Whether the form's value is the sum of its terms, and not just that modulo 2^32.
bool linear_is_exact(const Graph *graph, const Linear *form);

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
