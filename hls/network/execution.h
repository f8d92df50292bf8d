// One iteration, fired as the tokens allow. How far it gets does not depend on the order.
#pragma once

#include "network/rate_graph.h"

// Firings of one actor in a row.
typedef struct {
  ActorId actor;
  uint64_t count;
} Burst;

typedef VECTOR(Burst) BurstVector;

typedef struct {
  Arena *arena;
  const RateGraph *graph;
  uint64_t *tokens;       // by queue
  uint64_t *firings_left; // by node
  uint32_t *shortages;    // by node: its inputs that lack the tokens for a firing
  IndexVector ready;
  uint32_t first_unfinished; // no node below it has firings left
} Execution;

typedef enum { EXECUTION_DONE, EXECUTION_STUCK, EXECUTION_TOO_LONG } ExecutionEnd;

Execution execution_begin(Arena *arena, const RateGraph *graph);
Execution execution_copy(Arena *arena, const Execution *execution);
// Spends `effort`, one for each burst and each queue that it touches, and stops when there is none
// left. The bursts are added to `record` if that is not NULL.
ExecutionEnd execution_run(Execution *execution, int64_t *effort, BurstVector *record);
void execution_add_tokens(Execution *execution, uint32_t queue, uint64_t count);
// Of a stuck one: a cycle of queues, in their direction, that each lack the tokens for a firing.
IndexVector execution_starved_cycle(const Execution *execution, int64_t *effort);
