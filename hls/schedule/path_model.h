// What the parts of path-based scheduling share. A control path is a sequence of items, and a cut
// before an item starts a new state there.
#pragma once

#include "analysis/loops.h"
#include "analysis/sources.h"
#include "schedule/schedule.h"

#define NO_ITEM UINT32_MAX

// What no cut divides: an operation, the steps over which results are under way, or a block's
// exits.
typedef struct {
  BlockId block;
  NodeVector nodes;    // in the order in which they start; none for the exits
  uint32_t first_step; // in the block's own schedule
  uint32_t span;       // steps from that until the last result is there
} Item;

typedef struct {
  const Graph *graph;
  const Schedule *blocks;
  const Target *target;
  LoopForest forest;
  VECTOR(Item) items;   // every path takes them in rising order
  uint32_t *first_item; // of each block
  bool *starts_paths;   // for each block: the entry, and where a back edge leads
  bool *is_negation;    // for each node; see find_branch_negations
  uint32_t *limits;     // for each resource; zero for any number
} PathModel;

PathModel path_model(Arena *arena, const Schedule *blocks, const Target *target, const Plan *plan,
                     bool is_frugal);
// The units that an operation competes for; zero if it need not.
uint32_t path_limit(const PathModel *model, NodeId node);
// Whether an operation must know that its path is taken: to take effect, or to be given a unit.
bool path_needs_guard(const PathModel *model, NodeId node);
// The condition of an exit, without a negation that is left to the controller.
NodeId path_condition(const PathModel *model, NodeId exit);

typedef enum {
  VISIT_RUNS,
  VISIT_CUT,  // the item is left to another state
  VISIT_ENDS, // the path does: by a return, or at a block that starts paths
} VisitKind;

// A path's arrival before an item.
typedef struct {
  VisitKind kind;
  uint32_t item; // NO_ITEM after a return
  uint32_t parent;
  NodeId exit;   // by which it came from its parent, if it changed blocks
  uint32_t step; // from the start of the state; only multi-cycle operations add to it
} Visit;

// The paths from the start of a state to the next cuts, in preorder.
typedef VECTOR(Visit) PathTree;

typedef struct TreeGrower TreeGrower;

TreeGrower *tree_grower_create(Arena *arena, const PathModel *model);
// Follows each path from an item for as long as no constraint is broken. Valid until the next call.
PathTree path_tree_grow(TreeGrower *grower, uint32_t item);

// For each item, the tree of the state that starts there; empty if none does.
PathTree *path_cuts_choose(Arena *arena, const PathModel *model);
