// The transformations, one a file. Each is given a tidy graph and says whether it changed it. It
// may edit in place and leave the tidying to its caller.
#pragma once

#include "analysis/linear.h"
#include "ir/rewriter.h"
#include "opt/plan.h"
#include "tech/target.h"

typedef struct {
  Graph *graph;
  const Target *target;
  const Plan *plan;
  Arena *arena;   // lasts as long as the design
  Arena *scratch; // lasts for one pass
} Optimizer;

typedef bool Pass(Optimizer *optimizer);

// Runs a pass and tidies after it.
bool run_pass(Optimizer *optimizer, Pass *pass);
// Puts a rewritten graph in the place of the optimizer's.
void optimizer_rewrite(Optimizer *optimizer, RewriteStep *step, void *context);

enum { MOST_OPERATIONS = 1000000 };
// Fails once a graph has more, for a pass that makes many nodes of one. `cause` is such as
// "unrolling this loop".
void limit_growth(const Graph *graph, Location location, const char *cause);

// In all the copies of one loop's body.
enum { MOST_UNROLLED_NODES = 4000, MOST_NODES_BY_WISH = 20000 };

// The copies of its body that a loop is to have, within those limits; zero to leave it alone.
uint64_t unroll_factor(const Optimizer *optimizer, const Loop *loop);

// Whether a loop is unrolled fully where the plan says nothing.
bool loop_is_short(const Graph *graph, BlockId header);

// Whether a loop can change places with the one inside it, or become one with the one before it.
bool nest_may_interchange(Linearity *linearity, const Loop *outer);
bool loop_may_fuse(Linearity *linearity, const Loop *loop);

Pass promote_memories;
Pass join_false_nests;
Pass shape_loops;
Pass convert_branches;
Pass count_loops;
Pass buffer_streams;
Pass estimate_traffic;
Pass isolate_rare_arms;
Pass box_loops;
Pass unroll_fully;
Pass unroll_nests_fully;
Pass interchange_loops;
Pass fuse_loops;
Pass jam_loops;
Pass unroll_nests_partly;
Pass unroll_partly;
Pass lift_loads;
Pass forward_accesses;
Pass hoist_invariants;
Pass keep_words_in_registers;
Pass expand_routines;
Pass reuse_loads;
Pass fetch_bounds_ahead;
Pass merge_exclusive_accesses;
Pass copy_arrays;
Pass partition_memories;
Pass bank_memories;
Pass request_bursts;
Pass record_subscripts;
Pass rebuild_addresses;
Pass balance_trees;
Pass flatten_parity;
Pass move_selects;
Pass narrow_values;
Pass lower_operations;
Pass flatten_nests;
Pass trace_dependences;
Pass forward_stores;
Pass speculate_loads;
Pass absorb_blocks;
Pass cut_carry_chains;
