#include "schedule/allocation.h"

#include "analysis/loops.h"
#include "analysis/uses.h"
#include "ir/sweep.h"

bool block_may_pipeline(const Graph *graph, const Plan *plan, BlockId block) {
  if (block == ENTRY_BLOCK)
    return plan->overlaps_calls && graph->blocks.count == 1 && block_self_jump(graph, block);
  return block_self_jump(graph, block) &&
         !plan_for_loop(plan, graph_block(graph, block)->loop.identity).is_sequential;
}

bool *find_branch_negations(Arena *arena, const Graph *graph) {
  bool *negations = NEW_ARRAY(arena, bool, graph->nodes.count);
  Uses uses = uses_find(arena, graph);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (exit, block->exits) {
      NodeId predicate = node_operand(graph, *exit, PREDICATE);
      bool is_negation =
          node_opcode(graph, predicate) == OP_NOT && users_of(&uses, predicate).count == 1;
      for (uint32_t index = FIRST_ARGUMENT; index < graph_node(graph, *exit)->operand_count;
           index++)
        is_negation &= node_operand(graph, *exit, index) != predicate;
      negations[predicate] = is_negation;
    }
  return negations;
}

// An exit's values go through the multiplexers before its target's parameters.
static void allocate_exits(Arena *arena, const Graph *graph, const Target *target,
                           Allocation *allocation) {
  const NodeVector *incoming = graph_incoming_exits(arena, graph);
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    Picoseconds delay = multiplexer_cost(target->library, incoming[block].count, 1).input_delay;
    FOR_EACH (exit, incoming[block])
      allocation->of_node[*exit] = (Operation){
          .resource = NO_RESOURCE, .occupancy = 1, .input_delay = allocation->gate_delay + delay};
  }
}

Allocation allocate(Arena *arena, const Graph *graph, const Target *target, const Plan *plan) {
  Allocation allocation = {.of_node = NEW_ARRAY(arena, Operation, graph->nodes.count),
                           .costs = graph_costs(arena, graph, target->library, target->budget),
                           .gate_delay = multiplexer_cost(target->library, 2, 1).input_delay};
  if (target->library->is_stepwise)
    allocation.is_control = find_branch_negations(arena, graph);
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    Cost cost = is_left_to_controller(&allocation, id) ? (Cost){0} : allocation.costs.of_node[id];
    allocation.of_node[id] =
        (Operation){NO_RESOURCE,
                    cost.latency,
                    cost.occupancy ? cost.occupancy : 1,
                    node_opcode(graph, id) == OP_OUTPUT ? allocation.gate_delay : cost.input_delay,
                    cost.output_delay,
                    cost.latency > 0,
                    node_width(graph, id),
                    false};
  }
  allocate_memories(arena, graph, target, plan, &allocation);
  allocate_units(arena, graph, target, plan, &allocation);
  allocate_exits(arena, graph, target, &allocation);
  return allocation;
}
