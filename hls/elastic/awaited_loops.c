// The exit waits for the result and for each effect that has a step, and so for every value that
// those use as often as it is made. A loop is awaited if it has such an effect, or if what it
// leaves behind is used after each of its runs.
#include "elastic/awaited_loops.h"

#include "elastic/order.h"
#include "ir/sweep.h"

typedef struct {
  const Steering *steering;
  const LoopForest *forest;
  bool *is_awaited; // of headers
  bool *is_needed;  // of nodes
  NodeVector pending;
} Search;

static bool are_peers(const Search *search, PlaceId first, PlaceId second) {
  return place_of(search->steering, first)->peers == place_of(search->steering, second)->peers;
}

static void note_use(Search *search, NodeId value, PlaceId place) {
  const Graph *graph = search->forest->graph;
  while (is_made_where_wanted(graph, value) && !node_is_floating(graph, value)) {
    const Node *wiring = graph_node(graph, value);
    value =
        wiring->operands[node_is_floating(graph, wiring->operands[0]) ? wiring->operand_count - 1
                                                                      : 0];
  }
  BlockId block = graph_node(graph, value)->block;
  if (block == NO_BLOCK)
    return;
  if (are_peers(search, block, place) && !search->is_needed[value]) {
    search->is_needed[value] = true;
    PUSH(search->steering->scratch, &search->pending, value);
  }
  const Loop *loop = search->forest->innermost[block];
  if (loop && loop->entries.count == 1 &&
      are_peers(search, search->steering->places.dominators.predecessors[loop->header].items[0],
                place))
    search->is_awaited[loop->header] = true;
}

static void note_arguments(Search *search, PlaceId meeting, uint32_t position) {
  const Steering *steering = search->steering;
  FOR_EACH (source, place_of(steering, meeting)->sources)
    note_use(search, variable_node(steering, argument_from(steering, *source, position)), *source);
}

static void note_effects(Search *search, BlockId block) {
  OrderSteps steps = search->steering->circuit->order->of_block[block];
  FOR_EACH (step, steps)
    if (step->effect)
      PUSH(search->steering->scratch, &search->pending, step->effect);
  for (const Loop *loop = search->forest->innermost[block];
       steps.count && loop && !search->is_awaited[loop->header]; loop = loop->parent)
    search->is_awaited[loop->header] = true;
}

bool *find_awaited_loops(const Steering *steering, const LoopForest *forest) {
  const Graph *graph = steering->graph;
  Search search = {steering,
                   forest,
                   NEW_ARRAY(steering->scratch, bool, graph->blocks.count),
                   NEW_ARRAY(steering->scratch, bool, graph->nodes.count),
                   {0}};
  const uint32_t *positions = graph_parameter_positions(steering->scratch, graph);
  FOR_EACH (block, forest->dominators.order)
    note_effects(&search, *block);
  uint32_t returned =
      graph_block(graph, ENTRY_BLOCK)->parameters.count + (graph->interface->result.width > 0);
  for (uint32_t position = 0; position < returned; position++)
    note_arguments(&search, steering->places.end, position);
  while (search.pending.count) {
    NodeId id = POP(&search.pending);
    const Node *node = graph_node(graph, id);
    if (node->opcode == OP_PARAMETER)
      note_arguments(&search, node->block, positions[id]);
    for (uint32_t index = 0; index < node->operand_count; index++)
      note_use(&search, node->operands[index], node->block);
  }
  return search.is_awaited;
}
