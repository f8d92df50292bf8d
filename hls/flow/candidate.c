#include "flow/candidate.h"

#include "flow/budget.h"
#include "flow/constraints.h"
#include "flow/tighten.h"

#include <math.h>

static double shortfall(const Design *design, BlockId block) {
  const Directive *pipeline = loop_wishes(&graph_block(design->graph, block)->loop)->pipeline;
  double wished = block == ENTRY_BLOCK        ? design->graph->interface->call_interval
                  : directive_is_on(pipeline) ? directive_interval(pipeline)
                                              : 0;
  return wished > 0 ? log(fmax(block_interval(design->schedule, block) / wished, 1)) : 0;
}

static void note_block(const Design *design, const Graph *prepared, BlockId block, Traits *traits) {
  const Graph *graph = design->graph;
  const BlockSchedule *schedule = &design->schedule->blocks[block];
  uint32_t pooled = 0;
  FOR_EACH (id, graph_block(graph, block)->nodes) {
    const Node *node = graph_node(graph, *id);
    pooled += opcode_is_multiply(node->opcode) || opcode_is_divide(node->opcode) ||
              node->opcode == OP_APPLY;
    traits->has_added_memories |=
        node_is_access(graph, *id) && node->attribute >= prepared->memories.count;
  }
  traits->cycles += design->latency.of_loop[block];
  traits->shortfall += shortfall(design, block);
  traits->has_pools |= pooled;
  traits->has_sequential_pools |= pooled > 1 && !schedule->interval;
  traits->has_recurrence |= schedule->recurrence.count;
  traits->recurs_in_memory |= recurrence_memory(design->schedule, block) != NULL;
}

Candidate *candidate_build(Arena *arena, const Flow *flow, const Graph *prepared, const Plan *plan,
                           bool meets_clock) {
  // Whatever drives a design takes some area too, so a few LUTs more are no reason to be slow.
  enum { EFFORT_OF_ANY_CANDIDATE = 100, SURROUNDINGS = 100 };
  const Target *target = &flow->target;
  Design design =
      meets_clock ? meet_clock(arena, *flow, prepared, plan) : flow_implement(flow, prepared, plan);
  // Scheduling more tightly usually mends a slow path for less than it overruns.
  double lateness = fmax((double)design.cost.longest_path / target->budget, 1);
  Candidate *candidate = NEW(arena, Candidate);
  *candidate = (Candidate){.plan = *plan,
                           .time = fmax(design.latency.likely, flow->settings->enough_cycles) *
                                   (meets_clock ? lateness : sqrt(lateness)),
                           .is_uncertain = lateness > 1 && !meets_clock,
                           .area = library_weigh(target->library, design.cost.area) +
                                   (flow->settings->goal == GOAL_AREA ? 1 : SURROUNDINGS),
                           .resources = design.cost.area,
                           .breach = budget_excess(design.cost.area, budget_limits(flow->settings)),
                           .crowding = budget_excess(design.cost.area, target->room),
                           .overrun = design_overrun(&design, flow->settings),
                           .effort = EFFORT_OF_ANY_CANDIDATE + design.graph->nodes.count +
                                     design.netlist->logic->nodes.count / 4,
                           .loops = NEW_ARRAY(arena, Traits, plan->loop_count)};
  for (BlockId block = 0; block < design.graph->blocks.count; block++) {
    uint32_t identity = graph_block(design.graph, block)->loop.identity;
    note_block(&design, prepared, block, &candidate->whole);
    if (identity < plan->loop_count)
      note_block(&design, prepared, block, &candidate->loops[identity]);
  }
  design_destroy(&design);
  return candidate;
}

double candidate_badness(const Candidate *candidate, double weight) {
  enum { SLOW = 100, CROWDED = 1000, OVER_BUDGET = 100 * CROWDED, LATE = 100 * OVER_BUDGET };
  if (candidate->overrun)
    return (double)LATE * candidate->overrun;
  double penalty = candidate->breach > 0     ? OVER_BUDGET * (1 + candidate->breach)
                   : candidate->crowding > 0 ? CROWDED * (1 + candidate->crowding)
                                             : 0;
  return penalty + SLOW * candidate->whole.shortfall + weight * log(candidate->time) +
         log(candidate->area);
}
