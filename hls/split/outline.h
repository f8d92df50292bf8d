// A program as loop nests, each of which goes whole to one task, and the glue around them. Every
// task gets its own copy of the glue that it needs, and so of the loops that lie around nests.
#pragma once

#include "analysis/loops.h"
#include "analysis/post_dominators.h"

#define NO_NEST UINT32_MAX

enum { MOST_NESTS = 64 };

typedef struct {
  const Loop *loop;
  BlockId landing;         // the block of glue to which all its exits go
  const Directive *scope;  // the innermost DATAFLOW around it, or NULL
  const InlinedCall *call; // that sets it apart from other nests of that scope, or NULL
} Nest;

typedef struct {
  Arena *arena;
  Graph *graph;
  LoopForest forest;
  PostDominators after;
  VECTOR(Nest) nests; // in the order of the program
  uint32_t *nest_of;  // each block; NO_NEST for glue
  BlockId last;       // the only block that returns
} Outline;

// Stages often have the same guard, such as `n > 0`, and LLVM has the first skip them all. Without
// the later tests, which cannot fail, they run by turns. Returns whether it has changed the graph.
bool drop_repeated_guards(Arena *arena, Graph *graph);
// The outermost loops that are not glue.
LoopVector find_nest_loops(Arena *arena, const LoopForest *forest);
// Adds the landings and the last block to the graph.
Outline outline_program(Arena *arena, Graph *graph);

// Whether a DATAFLOW pragma's loop or function holds the loop, or a call that led to it.
bool dataflow_encloses(const Graph *graph, const Directive *directive, const Loop *loop);

// The glue that runs once whenever a node's nest does, or else the node's own block.
BlockId anchor_of(const Outline *outline, NodeId node);
// Whether two blocks of glue run by turns, `first` first.
bool run_by_turns(const Outline *outline, BlockId first, BlockId second);
