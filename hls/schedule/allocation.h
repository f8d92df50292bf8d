// What each node runs on, and so how long it takes: logic of its own, a memory's ports, or a pool
// of function units that it shares with others.
#pragma once

#include "opt/plan.h"
#include "schedule/problem.h"
#include "tech/target.h"

typedef struct {
  UnitClass unit_class; // UNIT_NONE for ports of `memory`
  MemoryId memory;
  uint32_t routine;           // for UNIT_ROUTINE
  uint32_t limit;             // zero for any number
  const Directive *directive; // the ALLOCATION that sets the limit, or NULL
  Operator shape;             // covers every operation of the pool
  bool is_pipelined;          // of dividers
  double unit_cost;           // of one more unit; zero for ports
  NodeVector operations;
} Resource;

typedef struct {
  RamShape *rams; // for each memory; without ports if it is unused
  VECTOR(Resource) resources;
  Operation *of_node; // for each node but wiring and leaves
  GraphCosts costs;
  Picoseconds gate_delay; // of joining a predicate with the controller's state
  // For each node, whether it is left to the controller; NULL unless the library is stepwise.
  const bool *is_control;
} Allocation;

static inline bool is_left_to_controller(const Allocation *allocation, NodeId node) {
  return allocation->is_control && allocation->is_control[node];
}

Allocation allocate(Arena *arena, const Graph *graph, const Target *target, const Plan *plan);

// The two halves of that.
void allocate_memories(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                       Allocation *allocation);
void allocate_units(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                    Allocation *allocation);

// For each node, whether it only inverts a branch's condition, which is no operator of the source.
bool *find_branch_negations(Arena *arena, const Graph *graph);
// Whether the plan lets the iterations of a block overlap.
bool block_may_pipeline(const Graph *graph, const Plan *plan, BlockId block);
// The smallest unit that does the work of both.
Operator operator_cover(Operator left, Operator right);
