#include "flow/stages.h"

#include "ir/printer.h"

#include <string.h>

// Traffic comes first, while the stacks of a recursion can still be followed.
static bool estimate_and_promote(Optimizer *optimizer) {
  run_pass(optimizer, estimate_traffic);
  return promote_memories(optimizer);
}

// The loops that are left, each as one block where it can be, with their trip counts.
static bool form_regions(Optimizer *optimizer) {
  run_pass(optimizer, shape_loops);
  do
    run_pass(optimizer, convert_branches);
  while (run_pass(optimizer, join_false_nests));
  if (run_pass(optimizer, shape_loops))
    run_pass(optimizer, convert_branches);
  return run_pass(optimizer, count_loops);
}

static bool streams_into_rams(Optimizer *optimizer) {
  if (run_pass(optimizer, buffer_streams)) {
    run_pass(optimizer, promote_memories);
    form_regions(optimizer);
  }
  return false;
}

// Unrolling one loop can make the loop around it innermost, or an array's indices constant.
static bool unroll_short_loops(Optimizer *optimizer) {
  while (run_pass(optimizer, box_loops))
    continue;
  while (run_pass(optimizer, unroll_fully) || run_pass(optimizer, unroll_nests_fully)) {
    run_pass(optimizer, promote_memories);
    form_regions(optimizer);
  }
  return false;
}

static bool isolate_all(Optimizer *optimizer) {
  bool changed = false;
  while (run_pass(optimizer, isolate_rare_arms))
    changed = true;
  return changed && form_regions(optimizer);
}

static bool accumulate_in_registers(Optimizer *optimizer) {
  if (run_pass(optimizer, keep_words_in_registers)) {
    run_pass(optimizer, promote_memories);
    form_regions(optimizer);
    run_pass(optimizer, forward_accesses);
  }
  return false;
}

// For a pass that changes one loop at a time.
static bool reshape_loops(Optimizer *optimizer, Pass *pass) {
  bool changed = false;
  for (; run_pass(optimizer, pass); changed = true)
    form_regions(optimizer);
  if (changed) {
    run_pass(optimizer, forward_accesses);
    run_pass(optimizer, hoist_invariants);
  }
  return false;
}

static bool interchange_all(Optimizer *optimizer) {
  return reshape_loops(optimizer, interchange_loops);
}
static bool fuse_all(Optimizer *optimizer) { return reshape_loops(optimizer, fuse_loops); }
static bool jam_all(Optimizer *optimizer) { return reshape_loops(optimizer, jam_loops); }

static bool unroll_by_factors(Optimizer *optimizer) {
  reshape_loops(optimizer, unroll_nests_partly);
  return unroll_partly(optimizer);
}

static bool work_on_copies(Optimizer *optimizer) {
  if (run_pass(optimizer, copy_arrays))
    form_regions(optimizer);
  return false;
}

// A bank of a few words becomes registers.
static bool split_into_banks(Optimizer *optimizer) {
  return run_pass(optimizer, bank_memories) && promote_memories(optimizer);
}

static bool split_as_asked(Optimizer *optimizer) {
  return run_pass(optimizer, partition_memories) && promote_memories(optimizer);
}

static bool flatten_all(Optimizer *optimizer) {
  while (!optimizer->target->keeps_branches && run_pass(optimizer, flatten_nests))
    continue;
  return false;
}

static bool absorb_all(Optimizer *optimizer) {
  while (!optimizer->target->keeps_branches && run_pass(optimizer, absorb_blocks))
    continue;
  return false;
}

typedef enum {
  ALWAYS,
  REWRITING, // not for a graph that is to be scheduled as written
  IN_LOOPS,  // nor for one without loops
} Applicability;

typedef struct {
  const char *name;
  Pass *pass;
  Applicability applies;
  enum { ANY_STYLE, STATIC_ONLY } styles;
} Stage;

// The first PREPARING_STAGES run once; the others run for each plan.
enum { PREPARING_STAGES = 3 };

static const Stage stages[] = {
    {"promote", estimate_and_promote, ALWAYS, ANY_STYLE},
    {"if-convert", form_regions, ALWAYS, ANY_STYLE},
    {"streams", streams_into_rams, ALWAYS, ANY_STYLE},
    {"unroll", unroll_short_loops, IN_LOOPS, ANY_STYLE},
    {"rare-arms", isolate_all, IN_LOOPS, STATIC_ONLY},
    {"lift-loads", lift_loads, REWRITING, STATIC_ONLY},
    {"forward", forward_accesses, REWRITING, ANY_STYLE},
    {"hoist", hoist_invariants, IN_LOOPS, ANY_STYLE},
    {"accumulate", accumulate_in_registers, IN_LOOPS, ANY_STYLE},
    {"interchange", interchange_all, IN_LOOPS, ANY_STYLE},
    {"fuse", fuse_all, IN_LOOPS, ANY_STYLE},
    {"jam", jam_all, IN_LOOPS, ANY_STYLE},
    {"unroll-partly", unroll_by_factors, IN_LOOPS, ANY_STYLE},
    {"forward-again", forward_accesses, IN_LOOPS, ANY_STYLE},
    {"expand", expand_routines, ALWAYS, ANY_STYLE},
    {"reuse", reuse_loads, IN_LOOPS, ANY_STYLE},
    {"fetch-ahead", fetch_bounds_ahead, IN_LOOPS, STATIC_ONLY},
    {"merge-accesses", merge_exclusive_accesses, REWRITING, ANY_STYLE},

    {"copy-arrays", work_on_copies, IN_LOOPS, ANY_STYLE},
    {"bursts", request_bursts, ALWAYS, ANY_STYLE},
    {"subscripts", record_subscripts, ALWAYS, ANY_STYLE},
    {"speculate", speculate_loads, REWRITING, ANY_STYLE},
    {"partition", split_as_asked, ALWAYS, ANY_STYLE},
    {"bank", split_into_banks, IN_LOOPS, ANY_STYLE},
    {"addresses", rebuild_addresses, IN_LOOPS, ANY_STYLE},
    {"balance", balance_trees, REWRITING, ANY_STYLE},
    {"parity", flatten_parity, REWRITING, ANY_STYLE},
    {"hoist-again", hoist_invariants, IN_LOOPS, ANY_STYLE},
    {"selects", move_selects, REWRITING, ANY_STYLE},
    {"narrow", narrow_values, REWRITING, ANY_STYLE},
    {"lower", lower_operations, ALWAYS, ANY_STYLE},
    {"narrow-again", narrow_values, REWRITING, ANY_STYLE},
    {"flatten", flatten_all, IN_LOOPS, STATIC_ONLY},
    {"trace", trace_dependences, IN_LOOPS, STATIC_ONLY},
    {"forward-stores", forward_stores, IN_LOOPS, STATIC_ONLY},
    {"absorb", absorb_all, REWRITING, STATIC_ONLY},
    {"cut-chains", cut_carry_chains, REWRITING, ANY_STYLE},
};

const char *flow_stage_name(uint32_t index) {
  return index < COUNT_OF(stages)    ? stages[index].name
         : index == COUNT_OF(stages) ? CIRCUIT_STAGE
                                     : NULL;
}

bool flow_dumps(const Flow *flow, const char *stage) {
  return flow->dumps && flow->settings->dump_after && !strcmp(flow->settings->dump_after, stage);
}

static bool has_loops(const Graph *graph) {
  FOR_EACH (block, graph->blocks)
    if (block->loop.identity)
      return true;
  return false;
}

static void run_stages(const Flow *flow, Optimizer *optimizer, uint32_t first, uint32_t end) {
  for (const Stage *stage = stages + first; stage < stages + end; stage++) {
    const Graph *graph = optimizer->graph;
    bool applies = stage->applies == ALWAYS ||
                   (!graph->is_verbatim && (stage->applies == REWRITING || has_loops(graph)));
    if (applies && (stage->styles == ANY_STYLE || !flow->target.is_elastic))
      run_pass(optimizer, stage->pass);
    if (flow_dumps(flow, stage->name))
      graph_print(stdout, optimizer->graph);
    if (flow->watcher)
      flow->watcher->see(flow->watcher->context, optimizer->graph, stage->name);
  }
}

Graph *flow_prepare(Arena *arena, const Flow *flow, const Graph *source) {
  Optimizer optimizer = {graph_rewrite(source, rewrite_unchanged, NULL), &flow->target, &(Plan){0},
                         arena, NULL};
  run_stages(flow, &optimizer, 0, PREPARING_STAGES);
  return optimizer.graph;
}

Graph *flow_optimize(Arena *arena, const Flow *flow, Graph *graph, const Plan *plan) {
  Optimizer optimizer = {graph, &flow->target, plan, arena, NULL};
  run_stages(flow, &optimizer, PREPARING_STAGES, COUNT_OF(stages));
  return optimizer.graph;
}

Graph *flow_run_stage(Arena *arena, const Flow *flow, Graph *graph, const Plan *plan,
                      const char *name) {
  Optimizer optimizer = {graph, &flow->target, plan, arena, NULL};
  for (uint32_t index = 0; index < COUNT_OF(stages); index++)
    if (!strcmp(stages[index].name, name))
      run_stages(flow, &optimizer, index, index + 1);
  return optimizer.graph;
}
