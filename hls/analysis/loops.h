// The tree of natural loops. A cycle with several entries is no loop here; it stays plain control
// flow.
#pragma once

#include "ir/dominators.h"

typedef struct Loop Loop;
typedef VECTOR(Loop *) LoopVector;

struct Loop {
  BlockId header;
  Loop *parent;
  LoopVector children;
  uint32_t depth;                        // one for an outermost loop
  BlockVector blocks;                    // its children's too, in reverse postorder
  NodeVector entries, back_edges, exits; // the exits of blocks that enter, repeat and leave it
};

typedef struct {
  const Graph *graph;
  Dominators dominators;
  NodeVector *incoming; // for each block, the exits that enter it
  LoopVector loops;     // by header in reverse postorder, so outer before inner
  Loop **innermost;     // for each block; NULL outside all loops
  uint32_t block_count;
  bool is_reducible;
} LoopForest;

enum { MOST_NESTED_LOOPS = 128 };

// A deeper nest than that is an error.
LoopForest loops_find(Arena *arena, const Graph *graph);

// Blocks made after the forest, and NO_BLOCK, are in no loop.
bool loop_contains(const LoopForest *forest, const Loop *loop, BlockId block);
bool loop_defines(const LoopForest *forest, const Loop *loop, NodeId value);
// Whether an exit goes back in reverse postorder: a return, or an edge that closes a cycle.
bool exit_retreats(const LoopForest *forest, NodeId exit);

// One way in and one way round, so that each parameter has one first and one next value.
static inline bool loop_is_simple(const Loop *loop) {
  return loop->entries.count == 1 && loop->back_edges.count == 1;
}
// Simple, and all of it in one block.
static inline bool loop_is_single(const Loop *loop) {
  return loop_is_simple(loop) && loop->blocks.count == 1;
}
// Simple, and entered from a block of the loop around it, where code can go that is to run once.
bool loop_has_preheader(const LoopForest *forest, const Loop *loop);
// Simple, with a constant trip count and one way out, which is no return.
bool loop_is_counted(const LoopForest *forest, const Loop *loop);
// A counted loop of a head, a counted loop of one block that always runs, and a tail.
bool nest_is_rectangular(const LoopForest *forest, const Loop *outer);

NodeId loop_first_value(const Graph *graph, const Loop *loop, uint32_t position);
NodeId loop_next_value(const Graph *graph, const Loop *loop, uint32_t position);
// The blocks from which a simple loop is entered and goes round, and the predicate of the latter.
BlockId loop_preheader(const Graph *graph, const Loop *loop);
BlockId loop_latch(const Graph *graph, const Loop *loop);
NodeId loop_repeat_condition(const Graph *graph, const Loop *loop);
// Whether it is left only from its latch.
bool loop_leaves_at_latch(const Graph *graph, const Loop *loop);
// In all its blocks.
uint64_t loop_node_count(const Graph *graph, const Loop *loop);
static inline LoopFacts *loop_facts(const Graph *graph, const Loop *loop) {
  return &graph_block(graph, loop->header)->loop;
}

// Among those of its block.
uint32_t parameter_position(const Graph *graph, NodeId parameter);
// The exit from a block to itself, or NO_NODE unless there is exactly one.
NodeId block_self_jump(const Graph *graph, BlockId block);

// The runs of a header each time its loop is entered. The most may be infinite.
typedef struct {
  double least, most;
} TripRange;

// Hints are the user's estimates, on which nothing but a report may rely.
TripRange loop_trip_range(const LoopFacts *facts, bool takes_hints);
// The likely runs of the header of a loop that has a LOOP_TRIPCOUNT.
double loop_hinted_trips(const LoopFacts *facts);
