// A block as a scheduling problem.
#pragma once

#include "analysis/sources.h"
#include "schedule/allocation.h"

typedef struct {
  const Graph *graph;
  const Allocation *allocation;
  const NodeVector *live; // for each block, on entry
  SourceFinder finder;
  uint32_t *operation_of; // for each node of the block at hand
  int64_t *priorities;    // for each node, the priority that it has in a pipeline; or NULL
  Picoseconds budget;     // of a step of that block
} ProblemMaker;

// For a loop whose iterations are to overlap, the first operations are the parameters. The jump to
// itself stands for the decision to go round, and the last operations, which have no node, carry
// each parameter's next value to it.
typedef struct {
  Problem problem;
  NodeVector nodes; // for each operation
  uint32_t first_carry;
} BlockProblem;

BlockProblem sequential_problem(Arena *arena, ProblemMaker *maker, BlockId block);
// A parameter that `is_bypassed` (indexed by node) takes its value in the very step in which the
// iteration before makes it, by a multiplexer, and not from a register.
BlockProblem pipelined_problem(Arena *arena, ProblemMaker *maker, BlockId block,
                               const bool *is_bypassed);

// Adds the edges that keep the accesses to each memory in order.
void order_accesses(Arena *arena, const ProblemMaker *maker, BlockProblem *block,
                    bool across_iterations);
// Those of them for streams and buses.
void order_channels(Arena *arena, const Graph *graph, BlockProblem *block, bool across_iterations);
// Each operation comes at least `latency` after the one before it.
void order_chain(Arena *arena, Problem *problem, IndexVector chain, uint32_t latency,
                 bool across_iterations);
