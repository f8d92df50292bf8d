// The scheduler does not see all that synthesis will do, such as moving a register into a DSP
// block. Where the finished netlist is too slow, the budget that it schedules by is cut: first in
// the blocks at fault, which leaves units and other blocks as they are, and then everywhere.
#include "flow/tighten.h"

#include "flow/constraints.h"

enum { MOST_LOCAL_CUTS = 5, MOST_CUTS = 6, PARTS = 16 };
enum { GROWN_TOO_LARGE = 4 * TOO_LARGE_TO_REPEAT }; // by unrolling, for more than a second try

static bool is_at_fault(const Design *design, NodeVector nodes) {
  FOR_EACH (node, nodes)
    if (node_kind(design->graph, *node) != KIND_WIRING &&
        cost_is_late_at(&design->cost, graph_node(design->graph, *node)->location))
      return true;
  return false;
}

// The design's plan with a deeper cut in each block at fault. Returns whether there is any.
static bool cut_blocks(Arena *arena, const Design *design, Plan *plan) {
  const Graph *graph = design->graph;
  Picoseconds *cuts = NEW_ARRAY(arena, Picoseconds, graph->blocks.count);
  bool has_any = false;
  for (BlockId id = 0; id < graph->blocks.count; id++) {
    const Block *block = graph_block(graph, id);
    bool is_cut = is_at_fault(design, block->nodes) || is_at_fault(design, block->exits);
    cuts[id] = plan_cut(plan, id) + (is_cut ? design->budget / PARTS : 0);
    has_any |= is_cut;
  }
  plan->cuts = cuts;
  plan->block_count = graph->blocks.count;
  return has_any;
}

static void keep_faster(const Flow *flow, Design *best, Design tighter) {
  bool is_better = tighter.cost.longest_path < best->cost.longest_path &&
                   design_overrun(&tighter, flow->settings) <= design_overrun(best, flow->settings);
  design_destroy(is_better ? best : &tighter);
  *best = is_better ? tighter : *best;
}

static void cut_locally(Arena *arena, const Flow *flow, const Graph *prepared, Design *best) {
  Plan plan = best->plan;
  bool goes_on = cut_blocks(arena, best, &plan);
  for (uint32_t cut = 0; cut < MOST_LOCAL_CUTS && goes_on; cut++) {
    Design tighter = flow_implement(flow, prepared, &plan);
    goes_on = cut_blocks(arena, &tighter, &plan);
    keep_faster(flow, best, tighter);
  }
}

Design meet_clock(Arena *arena, Flow flow, const Graph *prepared, const Plan *plan) {
  Picoseconds budget = flow.target.budget;
  if (flow.target.library->is_stepwise)
    return flow_implement(&flow, prepared, plan);
  if (prepared->nodes.count >= TOO_LARGE_TO_REPEAT) {
    flow.target.budget -= 2 * budget / PARTS;
    return flow_implement(&flow, prepared, plan);
  }
  Design best = flow_implement(&flow, prepared, plan);
  if (best.graph->nodes.count >= GROWN_TOO_LARGE) {
    flow.target.budget -= 2 * budget / PARTS;
    if (best.cost.longest_path > budget)
      keep_faster(&flow, &best, flow_implement(&flow, prepared, plan));
    return best;
  }
  if (!flow.target.keeps_branches && !best.circuit) // else these blocks were not scheduled
    cut_locally(arena, &flow, prepared, &best);
  for (uint32_t cut = 0; cut < MOST_CUTS && best.cost.longest_path > budget; cut++) {
    flow.target.budget -= budget / PARTS;
    keep_faster(&flow, &best, flow_implement(&flow, prepared, plan));
  }
  return best;
}
