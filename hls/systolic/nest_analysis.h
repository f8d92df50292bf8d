// What is worked out about loop nests on the way to their equations.
//
// A point of a block counts, from zero, the iterations of each loop around it. Sets and maps here
// have no names and no parameters.
#pragma once

#include "analysis/loops.h"
#include "systolic/edit.h"

#define NEST_HINT "\n--style systolic takes affine loop nests; any other style takes this code"

// Where a value comes from, at some of the points that use it.
typedef struct {
  enum { ORIGIN_NODE, ORIGIN_ARGUMENT, ORIGIN_NOWHERE } kind; // any value will do for the last
  uint32_t id;                                                // the node, or the argument
  isl_map *map; // from those points, to the node's point or the argument's element
} Origin;

typedef VECTOR(Origin) OriginVector;

typedef struct {
  bool steers; // an index, a predicate or a counter depends on it
  // Of one that steers: its value modulo 2^width, or else NULL and the node that is to blame.
  isl_pw_aff *value;
  NodeId blame;
  isl_set *when;     // of a bit: at least the points where it is set. Of an exit: where it is taken
  isl_map *elements; // of an access of an array: from the points where it may happen
  uint32_t order;    // in the program
  NodeId merged;     // of a store: its value if its predicate is set, and else the old word
  bool has_origins;
  OriginVector origins; // of a parameter or load, one step back
} NodeFacts;

typedef struct {
  Arena *arena;
  isl_ctx *isl;
  Graph *graph;
  LoopForest forest;
  isl_set **domains; // for each block
  uint32_t *orders;  // for each block, of its start
  NodeFacts *facts;  // for each node
  NodeVector stores;
} Nests;

static inline uint32_t block_depth(const Nests *nests, BlockId block) {
  const Loop *loop = block == NO_BLOCK ? NULL : nests->forest.innermost[block];
  return loop ? loop->depth : 0;
}
static inline bool reads_table(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  return node->opcode == OP_LOAD && graph_memory(graph, node->attribute)->kind == MEMORY_STATIC;
}

// nest_values.c

// Fills in `value` and `when` for a block's nodes, over the domain that it has now.
void evaluate_block(Nests *nests, BlockId block);
// The same for a loop's parameters, and the blocks that run in each of its iterations.
void evaluate_loop(Nests *nests, const Loop *loop, BlockVector blocks);
// A node's value as a block sees it, as a number without or with a sign; NULL if not affine.
isl_pw_aff *number_in(const Nests *nests, BlockId block, NodeId id, bool is_signed);
// At least the points of a block where a bit is set, and no others if `is_affine`.
isl_set *points_where(const Nests *nests, BlockId block, NodeId bit);
bool is_affine(const Nests *nests, NodeId id);
// `what` is the subject of the message.
_Noreturn void refuse_as_not_affine(const Nests *nests, Location location, const char *what,
                                    NodeId id);

// nest_domains.c

void find_domains(Nests *nests);
// From each point of a block to the point at which a value that it uses was made.
isl_map *latest_point(const Nests *nests, BlockId block, NodeId value);
// From a point of so many indices to the one that is `count` iterations of its last loop later.
isl_multi_aff *iterations_on(const Nests *nests, uint32_t depth, int count);
// From the points at which a jump is taken to those that it reaches.
isl_map *jump_map(const Nests *nests, NodeId jump);
// The same set, in fewer and plainer constraints. It takes the set.
isl_set *simplified(isl_set *set);

// nest_dataflow.c

void find_elements(Nests *nests);
// Of a parameter, or a load of an array.
OriginVector origins_of(Nests *nests, NodeId id);
// The points at which a store writes an element for the last time.
isl_set *last_writes(const Nests *nests, NodeId store);
static inline NodeId stored_word(const Nests *nests, NodeId store) {
  return is_affine(nests, node_operand(nests->graph, store, PREDICATE))
             ? node_operand(nests->graph, store, STORED_VALUE)
             : nests->facts[store].merged;
}

// nest_equations.c

System *write_equations(Arena *arena, Nests *nests);
