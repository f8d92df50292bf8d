#include "split/tracer.h"

#include "ir/sweep.h"
#include "split/ramps.h"
#include "support/number.h"

enum { MOST_EVENTS = 1 << 27, MOST_STORED_EVENTS = 1 << 25, MOST_STEPS = 1 << 28 };
enum { WORTHWHILE_SKIP = 8 }; // iterations

typedef struct {
  Arena *arena, *scratch;
  TraceRequest request;
  const Graph *graph;
  NodeValues values;
  bool *is_known, *is_needed;
  NodeVector *nodes;    // of each block: its needed nodes and watched accesses
  BlockVector *skipped; // for each block, those between it and its post-dominator, once asked for
  uint64_t *passing;    // a value and whether it is known, for each argument of a jump
  uint64_t *ramp_steps;
  uint32_t rounds;     // of the block at hand, since it was entered or many were skipped
  IndexVector strides; // of the events of an iteration
  Trace trace;
} Tracer;

static bool is_watched(const Tracer *tracer, NodeId id) {
  return node_is_access(tracer->graph, id) &&
         tracer->request.is_watched[graph_node(tracer->graph, id)->attribute];
}

static bool can_be_known(const Tracer *tracer, NodeId id) {
  Opcode opcode = node_opcode(tracer->graph, id);
  return tracer->values.is_narrow[id] && opcode != OP_INPUT && opcode != OP_APPLY &&
         node_kind(tracer->graph, id) != KIND_EFFECT;
}

static void need(Tracer *tracer, NodeVector *pending, NodeId id) {
  if (!tracer->is_needed[id] && can_be_known(tracer, id)) {
    tracer->is_needed[id] = true;
    PUSH(tracer->scratch, pending, id);
  }
}

static void find_needed(Tracer *tracer) {
  const Graph *graph = tracer->graph;
  const NodeVector *incoming = graph_incoming_exits(tracer->scratch, graph);
  const uint32_t *positions = graph_parameter_positions(tracer->scratch, graph);
  NodeVector pending = {0};
  FOR_EACH (block, graph->blocks) {
    FOR_EACH (exit, block->exits)
      need(tracer, &pending, node_operand(graph, *exit, PREDICATE));
    FOR_EACH (id, block->nodes)
      if (is_watched(tracer, *id)) {
        need(tracer, &pending, node_operand(graph, *id, PREDICATE));
        need(tracer, &pending, node_operand(graph, *id, INDEX));
      }
  }
  while (pending.count) {
    NodeId id = POP(&pending);
    const Node *node = graph_node(graph, id);
    for (uint32_t index = 0; index < node->operand_count; index++)
      need(tracer, &pending, node->operands[index]);
    if (node->opcode == OP_PARAMETER)
      FOR_EACH (exit, incoming[node->block])
        need(tracer, &pending, node_operand(graph, *exit, FIRST_ARGUMENT + positions[id]));
    tracer->is_known[id] = node->opcode == OP_CONSTANT;
  }
}

static bool is_known_as(const Tracer *tracer, NodeId id, uint64_t value) {
  return tracer->is_known[id] && *tracer->values.of[id] == value;
}

// Whether what is known of its operands settles a node.
static bool is_settled(const Tracer *tracer, const Node *node) {
  const NodeId *operands = node->operands;
  if (node->opcode == OP_SELECT && tracer->is_known[operands[0]])
    return tracer->is_known[operands[*tracer->values.of[operands[0]] ? 1 : 2]];
  bool are_all_known = true;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    if ((node->opcode == OP_AND && is_known_as(tracer, operands[index], 0)) ||
        (node->opcode == OP_OR && is_known_as(tracer, operands[index], low_mask(node->width))))
      return true;
    are_all_known &= tracer->is_known[operands[index]];
  }
  return are_all_known;
}

static uint32_t known_index(uint64_t index) { return (uint32_t)MIN(index, UNKNOWN_INDEX - 1); }

Event event_of_access(const Graph *graph, NodeId access) {
  uint64_t index;
  bool is_known = node_as_unsigned(graph, node_operand(graph, access, INDEX), &index);
  return (Event){access, node_is_value(graph, node_operand(graph, access, PREDICATE), 1),
                 is_known ? known_index(index) : UNKNOWN_INDEX};
}

static void run_block(Tracer *tracer, BlockId block) {
  if (tracer->request.is_marked[block])
    trace_add(tracer->arena, &tracer->trace, (Event){NO_NODE, true, block});
  FOR_EACH (id, tracer->nodes[block]) {
    const Node *node = graph_node(tracer->graph, *id);
    if (tracer->is_needed[*id]) {
      tracer->is_known[*id] = is_settled(tracer, node);
      if (tracer->is_known[*id])
        node_values_evaluate(&tracer->values, *id);
    } else if (!is_known_as(tracer, node->operands[PREDICATE], 0)) {
      NodeId index = node->operands[INDEX];
      trace_add(tracer->arena, &tracer->trace,
                (Event){*id, tracer->is_known[node->operands[PREDICATE]],
                        tracer->is_known[index] ? known_index(*tracer->values.of[index])
                                                : UNKNOWN_INDEX});
    }
  }
}

static BlockId take_jump(Tracer *tracer, NodeId jump) {
  const Node *exit = graph_node(tracer->graph, jump);
  NodeVector parameters = graph_block(tracer->graph, exit->attribute)->parameters;
  uint64_t *next = tracer->passing;
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId argument = exit->operands[FIRST_ARGUMENT + position];
    *next++ = *tracer->values.of[argument];
    *next++ = tracer->is_known[argument];
  }
  next = tracer->passing;
  FOR_EACH (parameter, parameters) {
    *tracer->values.of[*parameter] = *next++;
    tracer->is_known[*parameter] = *next++;
  }
  return exit->attribute;
}

static BlockVector blocks_between(const Tracer *tracer, BlockId branch, BlockId join) {
  BlockVector found = {0};
  Map is_found = {0};
  for (uint32_t next = 0; next <= found.count; next++)
    FOR_EACH (id, graph_block(tracer->graph, next ? found.items[next - 1] : branch)->exits) {
      const Node *exit = graph_node(tracer->graph, *id);
      if (exit->opcode == OP_JUMP && exit->attribute != join &&
          !(*map_slot(tracer->scratch, &is_found, exit->attribute))++)
        PUSH(tracer->scratch, &found, exit->attribute);
    }
  return found;
}

static void forget(const Tracer *tracer, NodeVector nodes) {
  FOR_EACH (id, nodes)
    tracer->is_known[*id] = false;
}

// Goes to where the ways from a branch meet again. Anything may have happened on them.
static BlockId skip_branch(Tracer *tracer, BlockId branch) {
  BlockId join = post_dominator(tracer->request.after, branch);
  if (!tracer->skipped[branch].count)
    tracer->skipped[branch] = blocks_between(tracer, branch, join);
  FOR_EACH (block, tracer->skipped[branch]) {
    forget(tracer, graph_block(tracer->graph, *block)->parameters);
    forget(tracer, tracer->nodes[*block]);
    FOR_EACH (id, tracer->nodes[*block])
      if (!tracer->is_needed[*id])
        trace_add(tracer->arena, &tracer->trace, (Event){*id, false, UNKNOWN_INDEX});
  }
  if (join != NO_BLOCK)
    forget(tracer, graph_block(tracer->graph, join)->parameters);
  return join;
}

// Each parameter is taken to go on by its last step, which holds if its next value does so too.
static void follow_ramps(const Tracer *tracer, Ramps *ramps, const Node *jump) {
  NodeVector parameters = graph_block(tracer->graph, ramps->block)->parameters;
  const NodeId *arguments = jump->operands + FIRST_ARGUMENT;
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId id = parameters.items[position];
    ramps->steps[id] = (*tracer->values.of[arguments[position]] - *tracer->values.of[id]) &
                       low_mask(node_width(tracer->graph, id));
  }
  FOR_EACH (id, tracer->nodes[ramps->block])
    if (tracer->is_needed[*id])
      ramps_follow(ramps, *id);
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId id = parameters.items[position], next = arguments[position];
    if (tracer->is_needed[id] && (tracer->is_known[id] != tracer->is_known[next] ||
                                  ramp_step(ramps, id) != ramp_step(ramps, next)))
      ramps->reach = 0;
  }
  ramps_keep_steady(ramps, jump->operands[PREDICATE]);
}

// In the order of run_block's events.
static void find_strides(Tracer *tracer, Ramps *ramps) {
  tracer->strides.count = 0;
  if (tracer->request.is_marked[ramps->block])
    PUSH(tracer->scratch, &tracer->strides, 0);
  FOR_EACH (id, tracer->nodes[ramps->block]) {
    if (tracer->is_needed[*id])
      continue;
    const NodeId *operands = graph_node(tracer->graph, *id)->operands;
    ramps_keep_steady(ramps, operands[PREDICATE]);
    if (!is_known_as(tracer, operands[PREDICATE], 0))
      PUSH(tracer->scratch, &tracer->strides,
           (uint32_t)ramps_keep_within(ramps, operands[INDEX], UNKNOWN_INDEX - 1));
  }
}

// Takes a block's jump to itself, and passes over the iterations that go on as the last has.
static void skip_iterations(Tracer *tracer, NodeId jump) {
  const Node *exit = graph_node(tracer->graph, jump);
  Ramps ramps = {&tracer->values, tracer->is_known, tracer->ramp_steps, exit->block, MOST_EVENTS};
  follow_ramps(tracer, &ramps, exit);
  find_strides(tracer, &ramps);
  take_jump(tracer, jump);
  if (!ramps.reach)
    return;
  trace_repeat(tracer->arena, &tracer->trace, tracer->strides, (uint32_t)ramps.reach + 1);
  FOR_EACH (id, graph_block(tracer->graph, exit->block)->parameters)
    *tracer->values.of[*id] = (*tracer->values.of[*id] + (ramps.reach * ramps.steps[*id])) &
                              low_mask(node_width(tracer->graph, *id));
  if (ramps.reach >= WORTHWHILE_SKIP)
    tracer->rounds = 0;
}

// Where skipping fails or gains little, it is tried ever more seldom.
static BlockId leave_block(Tracer *tracer, BlockId block) {
  const Graph *graph = tracer->graph;
  NodeVector exits = graph_block(graph, block)->exits;
  FOR_EACH (exit, exits) {
    if (exits.count > 1 && !is_known_as(tracer, node_operand(graph, *exit, PREDICATE), 1))
      continue;
    if (node_opcode(graph, *exit) != OP_JUMP)
      return NO_BLOCK;
    tracer->rounds = graph_node(graph, *exit)->attribute == block ? tracer->rounds + 1 : 0;
    if (!is_power_of_two(tracer->rounds))
      return take_jump(tracer, *exit);
    skip_iterations(tracer, *exit);
    return block;
  }
  return skip_branch(tracer, block);
}

static bool is_too_long(const Trace *trace) {
  return trace->length >= MOST_EVENTS || trace->stored.count >= MOST_STORED_EVENTS;
}

Trace trace_accesses(Arena *arena, TraceRequest request, NodeId entry, BlockId end) {
  const Graph *graph = request.graph;
  Arena *scratch = arena_create();
  Tracer tracer = {arena,
                   scratch,
                   request,
                   graph,
                   node_values_create(scratch, graph),
                   NEW_ARRAY(scratch, bool, graph->nodes.count),
                   NEW_ARRAY(scratch, bool, graph->nodes.count),
                   NEW_ARRAY(scratch, NodeVector, graph->blocks.count),
                   NEW_ARRAY(scratch, BlockVector, graph->blocks.count),
                   NEW_ARRAY(scratch, uint64_t, (size_t)2 * graph->nodes.count),
                   .ramp_steps = NEW_ARRAY(scratch, uint64_t, graph->nodes.count)};
  find_needed(&tracer);
  for (BlockId block = 0; block < graph->blocks.count; block++)
    FOR_EACH (id, graph_block(graph, block)->nodes)
      if (tracer.is_needed[*id] || is_watched(&tracer, *id))
        PUSH(scratch, &tracer.nodes[block], *id);
  BlockId block = entry ? take_jump(&tracer, entry) : ENTRY_BLOCK;
  for (uint64_t steps = 0;
       block != end && block != NO_BLOCK && steps < MOST_STEPS && !is_too_long(&tracer.trace);) {
    steps += tracer.nodes[block].count + 1;
    run_block(&tracer, block);
    block = leave_block(&tracer, block);
  }
  tracer.trace.is_whole = block == end || block == NO_BLOCK;
  arena_destroy(scratch);
  return tracer.trace;
}
