// When each node of a graph runs, in steps from the start of its block.
#pragma once

#include "schedule/allocation.h"
#include "schedule/scheduler.h"

#define ANY_UNIT UINT32_MAX

typedef struct {
  uint32_t length;
  // Of a pipelined loop, whose exits are all in its last step; else zero.
  uint32_t interval;
  uint32_t decision; // the step in which an iteration knows whether it is the last
  // What keeps a loop's interval from being less: a resource, or the nodes of a recurrence.
  uint32_t limiting_resource;
  NodeVector recurrence;
  Outcome outcome; // of the scheduler, without its solution; empty for a pipeline
} BlockSchedule;

typedef struct {
  uint32_t start, asap, alap;
  uint32_t unit;   // that a pipeline or a path reserved for it, or ANY_UNIT
  uint32_t carry;  // for a pipeline's parameter, the step in which its next value is taken
  NodeId guard;    // unless this is set, its unit is left to an operation of another path
  bool is_control; // logic of the controller, which needs no function unit on any target
} NodeSchedule;

typedef struct Schedule {
  const Graph *graph;
  Allocation allocation;
  NodeVector *live; // for each block, on entry
  BlockSchedule *blocks;
  NodeSchedule *nodes;
  bool *is_bypassed; // for each parameter; see schedule/block_problem.h
  // Of a data-flow graph with delays; see schedule/iteration_bound.h.
  double iteration_bound;
  NodeVector critical_cycle;
} Schedule;

// One in which nothing is placed yet.
Schedule *schedule_create(Arena *arena, const Graph *graph, Allocation allocation);

// The graph is swept and has its subscripts. With `checks`, a wrong schedule is an internal error.
// A block may overrun the deadline, and a scheduler that ignores units raises the allocation's
// limits.
Schedule *schedule_graph(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                         const Scheduling *scheduling, bool checks);

// The memory that a loop's limiting recurrence both stores to and loads from, or NULL.
const Memory *recurrence_memory(const Schedule *schedule, BlockId block);

// The step in which a node's value is first there.
static inline uint32_t ready_step(const Schedule *schedule, NodeId node) {
  return schedule->nodes[node].start + schedule->allocation.of_node[node].latency;
}
