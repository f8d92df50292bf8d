// A task is what its own effects need of the whole graph: their operands, and the branches that
// decide whether they happen. Any other branch goes straight to where its ways meet again, which
// removes the other tasks' loops. A value that another task owns comes through a queue, written and
// read at the place where it is made.
#include "ir/rewriter.h"
#include "ir/sweep.h"
#include "opt/edit.h"
#include "split/splitter.h"
#include "support/number.h"
#include "support/text.h"

typedef struct {
  NestId task;
  NodeId node;
} Need;

typedef struct {
  bool *has_node, *runs_block, *keeps_branch;
} Slice;

typedef struct {
  Splitter *splitter;
  Graph *graph;
  Slice slices[MOST_NESTS];
  BlockVector *deciders; // for each block, those whose branches decide whether it runs
  uint32_t *positions;   // of parameters in their blocks
  VECTOR(Need) pending;
  Map queues;   // from a value and a task that needs it to their queue, counting from 1
  NestId giver; // of the result
  NestId task;  // that is being cut out
} Slicer;

// A loop of the glue is never a pipeline, in which one turn's waiting could hold up the turn
// before.
static const Directive switched_off = {.values[KEY_OFF] = {.is_given = true}};

bool loop_is_glue(const Graph *graph, const Loop *loop) {
  return loop_wishes(loop_facts(graph, loop))->pipeline == &switched_off;
}

static NodeId pass_through_landing(Splitter *splitter, NestId id, NodeId value) {
  Graph *graph = splitter->graph;
  const Nest *nest = &splitter->outline.nests.items[id];
  Node node = *graph_node(graph, value);
  Builder builder = {graph, nest->landing, node.location};
  NodeId parameter = build_parameter(&builder, nest->landing, node.width);
  graph_name_node(graph, parameter, node.name);
  FOR_EACH (exit, nest->loop->exits) {
    bool is_made = dominates(&splitter->outline.forest.dominators, node.block,
                             graph_node(graph, *exit)->block);
    graph_add_argument(graph, *exit, is_made ? value : build_constant(&builder, node.width, 0));
  }
  return parameter;
}

// A pointer that is written belongs to one task, which reads it for all. The copy stands for that.
static NodeId pass_through_copy(Splitter *splitter, NodeId input) {
  Graph *graph = splitter->graph;
  uint32_t argument = graph_node(graph, input)->attribute;
  NestId owner = 0;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes)
      if (node_opcode(graph, *id) == OP_OUTPUT && graph_node(graph, *id)->attribute == argument)
        owner = task_of(splitter, *id);
  Insertion first = insert_at(graph, ENTRY_BLOCK, 0);
  NodeId copy =
      graph_add_node(graph, &(Node){.opcode = OP_COPY,
                                    .width = node_width(graph, input),
                                    .operand_count = 1,
                                    .operands = &input,
                                    .name = graph->interface->arguments.items[argument].name});
  insertion_end(splitter, first, owner);
  set_owner(splitter, copy, owner);
  return copy;
}

static void close_uses(Splitter *splitter, NodeId *stand_ins, BlockId block, NodeVector users) {
  Graph *graph = splitter->graph;
  const uint32_t *nest_of = splitter->outline.nest_of;
  users.items = arena_copy(splitter->scratch, users.items, users.count, sizeof(NodeId));
  FOR_EACH (user, users)
    for (uint32_t index = 0; index < graph_node(graph, *user)->operand_count; index++) {
      NodeId value = node_operand(graph, *user, index);
      const Node *node = graph_node(graph, value);
      NestId nest = node->block == NO_BLOCK ? NO_NEST : nest_of[node->block];
      bool is_owned_input = node->opcode == OP_INPUT && node_opcode(graph, *user) != OP_COPY &&
                            graph->interface->arguments.items[node->attribute].is_written;
      if (!is_owned_input && (nest == NO_NEST || nest == nest_of[block]))
        continue;
      if (!stand_ins[value])
        stand_ins[value] = is_owned_input ? pass_through_copy(splitter, value)
                                          : pass_through_landing(splitter, nest, value);
      graph_node(graph, *user)->operands[index] = stand_ins[value];
    }
}

// Afterwards, what a nest makes is used outside it only as a parameter of its landing.
static void close_nests(Splitter *splitter) {
  Graph *graph = splitter->graph;
  NodeId *stand_ins = NEW_ARRAY(splitter->scratch, NodeId, graph->nodes.count);
  FOR_EACH (block, splitter->outline.forest.dominators.order) {
    close_uses(splitter, stand_ins, *block, graph_block(graph, *block)->nodes);
    close_uses(splitter, stand_ins, *block, graph_block(graph, *block)->exits);
  }
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++)
    FOR_EACH (parameter,
              graph_block(graph, splitter->outline.nests.items[nest].landing)->parameters)
      set_owner(splitter, *parameter, nest);
}

static void find_deciders(Slicer *slicer) {
  const Outline *outline = &slicer->splitter->outline;
  FOR_EACH (id, outline->forest.dominators.order) {
    const Block *block = graph_block(slicer->graph, *id);
    if (block->exits.count > 1)
      FOR_EACH (exit, block->exits)
        for (BlockId decided = graph_node(slicer->graph, *exit)->attribute;
             decided != post_dominator(&outline->after, *id);
             decided = post_dominator(&outline->after, decided))
          PUSH(outline->arena, &slicer->deciders[decided], *id);
  }
}

static void need_node(Slicer *slicer, NestId task, NodeId node) {
  if (!slicer->slices[task].has_node[node])
    PUSH(slicer->splitter->scratch, &slicer->pending, (Need){task, node});
  slicer->slices[task].has_node[node] = true;
}

static void need_branch(Slicer *slicer, NestId task, BlockId block) {
  slicer->slices[task].keeps_branch[block] = true;
  FOR_EACH (exit, graph_block(slicer->graph, block)->exits)
    need_node(slicer, task, *exit);
}

static void need_block(Slicer *slicer, NestId task, BlockId block) {
  if (slicer->slices[task].runs_block[block])
    return;
  slicer->slices[task].runs_block[block] = true;
  FOR_EACH (decider, slicer->deciders[block])
    need_branch(slicer, task, *decider);
}

static void send_value(Slicer *slicer, NestId from, NestId to, NodeId value) {
  Splitter *splitter = slicer->splitter;
  Node node = *graph_node(slicer->graph, value);
  // In a loop, a value that skips tasks waits while they take their turns.
  uint64_t depth =
      splitter->outline.forest.innermost[node.block] ? 2 + MAX(from, to) - MIN(from, to) : 2;
  uint32_t number = link_by_queue(splitter,
                                  (Queue){.from = from,
                                          .to = to,
                                          .least = depth,
                                          .safe = depth,
                                          .written_in = node.block,
                                          .read_in = node.block,
                                          .end = NO_BLOCK},
                                  (Link){.name = node.name ? node.name : "value",
                                         .width = node.width,
                                         .location = node.location});
  *map_slot(splitter->scratch, &slicer->queues, pair_key(value, to)) = number + 1;
  need_node(slicer, from, value);
}

static void follow_need(Slicer *slicer, Need need) {
  const Graph *graph = slicer->graph;
  Node node = *graph_node(graph, need.node);
  if (node.block == NO_BLOCK)
    return;
  need_block(slicer, need.task, node.block);
  NestId owner = task_of(slicer->splitter, need.node);
  if (opcode_traits[node.opcode].kind == KIND_EXIT) {
    need_node(slicer, need.task, node.operands[PREDICATE]);
  } else if (owner != NO_NEST && owner != need.task) {
    send_value(slicer, owner, need.task, need.node);
  } else if (node.opcode == OP_PARAMETER) {
    FOR_EACH (exit, slicer->splitter->outline.forest.incoming[node.block]) {
      need_branch(slicer, need.task, graph_node(graph, *exit)->block);
      need_node(slicer, need.task,
                node_operand(graph, *exit, FIRST_ARGUMENT + slicer->positions[need.node]));
    }
  } else {
    for (uint32_t index = 0; index < node.operand_count; index++)
      need_node(slicer, need.task, node.operands[index]);
  }
}

static NodeId result_of(const Slicer *slicer) {
  const Node *exit = graph_node(
      slicer->graph, graph_block(slicer->graph, slicer->splitter->outline.last)->exits.items[0]);
  return slicer->graph->interface->result.width ? exit->operands[exit->operand_count - 1] : NO_NODE;
}

static void find_slices(Slicer *slicer) {
  Splitter *splitter = slicer->splitter;
  const Graph *graph = slicer->graph;
  FOR_EACH (block, splitter->outline.forest.dominators.order)
    FOR_EACH (id, graph_block(graph, *block)->nodes)
      if (node_kind(graph, *id) == KIND_EFFECT &&
          (!node_width(graph, *id) || node_is_volatile(graph, *id)) &&
          !node_is_value(graph, node_operand(graph, *id, PREDICATE), 0))
        need_node(slicer, task_of(splitter, *id), *id);
  FOR_EACH (queue, splitter->queues)
    if (queue->end != NO_BLOCK)
      need_block(slicer, queue->to, queue->end);
  slicer->giver = NO_NEST;
  if (result_of(slicer)) {
    uint32_t source = find_sources(splitter)[result_of(slicer)];
    slicer->giver = leader_of(splitter, (source ? source : splitter->outline.nests.count) - 1);
    need_node(slicer, slicer->giver, result_of(slicer));
  }
  while (slicer->pending.count)
    follow_need(slicer, POP(&slicer->pending));
}

static const Queue *queue_for(const Slicer *slicer, NodeId value, NestId task) {
  uint32_t number = map_get(&slicer->queues, pair_key(value, task));
  return number ? &slicer->splitter->queues.items[number - 1] : NULL;
}

// Several queues are asked in turn, since the writer of one may be waiting for room in another.
static void drain_queues(const Slicer *slicer, Builder *builder, BlockId block) {
  Splitter *splitter = slicer->splitter;
  VECTOR(Queue *) queues = {0};
  FOR_EACH (queue, splitter->queues)
    if (queue->end == block && queue->to == slicer->task)
      PUSH(splitter->scratch, &queues, queue);
  if (!queues.count)
    return;
  BlockId loop = graph_add_block(builder->graph, builder->location);
  BlockId after = graph_add_block(builder->graph, builder->location);
  graph_block(builder->graph, loop)->name = "drain";
  graph_block(builder->graph, loop)->loop.likely_trips = 1;
  NodeId always = build_bit(builder, true), have_ended = always;
  build_jump(builder, loop, always, (NodeVector){0});
  builder->block = loop;
  FOR_EACH (queue, queues) {
    NodeId status = queues.count == 1
                        ? always
                        : build_load(builder, (*queue)->head, always,
                                     build_constant(builder, INDEX_WIDTH, STREAM_STATUS));
    build_queue_read(builder, *queue, build_slice(builder, status, 0, 1));
    have_ended = build_and(builder, have_ended, build_scalar_load(builder, (*queue)->has_ended));
  }
  build_jump(builder, loop, build_not(builder, have_ended), (NodeVector){0});
  build_jump(builder, after, have_ended, (NodeVector){0});
  builder->block = after;
  FOR_EACH (queue, queues)
    build_scalar_store(builder, (*queue)->has_ended, always, build_bit(builder, false));
}

static NodeId cut_exit(Rewriter *rewriter, Slicer *slicer, NodeId old) {
  const Graph *graph = slicer->graph;
  const Slice *slice = &slicer->slices[slicer->task];
  const Node *exit = graph_node(graph, old);
  NodeVector exits = graph_block(graph, exit->block)->exits;
  Builder *builder = &rewriter->builder;
  if (old == exits.items[0])
    drain_queues(slicer, builder, exit->block);
  bool is_kept = slice->keeps_branch[exit->block];
  if (!is_kept && old != exits.items[0])
    return NO_NODE;
  NodeId predicate =
      is_kept ? rewriter_operand(rewriter, old, PREDICATE) : build_bit(builder, true);
  BlockId target = is_kept || exits.count == 1
                       ? exit->attribute
                       : post_dominator(&slicer->splitter->outline.after, exit->block);
  NodeVector arguments = {0};
  FOR_EACH (parameter, graph_block(graph, target)->parameters)
    if (is_kept && slice->has_node[*parameter] && !queue_for(slicer, *parameter, slicer->task))
      PUSH(slicer->splitter->scratch, &arguments,
           rewriter_operand(rewriter, old, FIRST_ARGUMENT + slicer->positions[*parameter]));
  NodeId result = exit->opcode == OP_RETURN && slicer->giver == slicer->task
                      ? rewriter_value(rewriter, result_of(slicer))
                      : NO_NODE;
  NodeId copy = exit->opcode == OP_JUMP
                    ? build_jump(builder, rewriter->blocks[target], predicate, arguments)
                    : build_return(builder, predicate, arguments, result);
  if (copy && is_kept)
    graph_node(builder->graph, copy)->traffic = exit->traffic;
  return copy;
}

static NodeId cut_node(Rewriter *rewriter, NodeId old) {
  Slicer *slicer = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (node_kind(slicer->graph, old) == KIND_EXIT)
    return cut_exit(rewriter, slicer, old);
  if (!slicer->slices[slicer->task].has_node[old])
    return NO_NODE;
  const Queue *queue = queue_for(slicer, old, slicer->task);
  if (queue)
    return build_queue_read(builder, queue, build_bit(builder, true));
  NodeId value = node_opcode(slicer->graph, old) == OP_COPY ? rewriter_operand(rewriter, old, 0)
                                                            : rewrite_unchanged(rewriter, old);
  if (task_of(slicer->splitter, old) == slicer->task)
    for (NestId task = 0; task < slicer->splitter->outline.nests.count; task++)
      if (queue_for(slicer, old, task))
        build_queue_write(builder, queue_for(slicer, old, task), build_bit(builder, true), value);
  return value;
}

static void keep_glue_sequential(const Splitter *splitter) {
  FOR_EACH (loop, splitter->outline.forest.loops) {
    if (splitter->outline.nest_of[(*loop)->header] != NO_NEST)
      continue;
    LoopFacts *facts = loop_facts(splitter->graph, *loop);
    LoopWishes wishes = {.pipeline = &switched_off,
                         .flatten = &switched_off,
                         .trip_count = loop_wishes(facts)->trip_count,
                         .merged = facts->wishes};
    facts->wishes = arena_copy(splitter->arena, &wishes, 1, sizeof wishes);
  }
}

// The one with the most blocks, and of those the last. It gives the task its name and its place.
static NestId main_nest(const Splitter *splitter, NestId task) {
  const Nest *nests = splitter->outline.nests.items;
  NestId found = task;
  for (NestId id = task; id < splitter->outline.nests.count; id++)
    if (leader_of(splitter, id) == task &&
        nests[id].loop->blocks.count >= nests[found].loop->blocks.count)
      found = id;
  return found;
}

static const char *name_task(Splitter *splitter, NestId task, Location *location) {
  const Nest *nest = &splitter->outline.nests.items[main_nest(splitter, task)];
  const Block *header = graph_block(splitter->graph, nest->loop->header);
  const InlinedCall *call = nest->call;
  *location = call ? call->location : header->location;
  return unique_name(splitter, call && call->function ? call->function
                               : header->name
                                   ? header->name
                                   : text_format(splitter->arena, "loop_%u", location->line));
}

static Task cut_task(Slicer *slicer, NestId task) {
  Graph whole = *slicer->graph;
  Interface interface = *whole.interface;
  if (slicer->giver != task)
    interface.result = (ValueType){0};
  whole.interface = &interface;
  slicer->task = task;
  Graph *slice = graph_tidy(graph_rewrite(&whole, cut_node, slicer));
  Location location;
  const char *name = name_task(slicer->splitter, task, &location);
  return extract_task(slicer->splitter, slice, name, location);
}

void slice_tasks(Splitter *splitter) {
  Graph *graph = splitter->graph;
  Arena *scratch = splitter->scratch;
  graph_sweep(graph);
  close_nests(splitter);
  keep_glue_sequential(splitter);
  Slicer slicer = {.splitter = splitter,
                   .graph = graph,
                   .deciders = NEW_ARRAY(scratch, BlockVector, graph->blocks.count),
                   .positions = graph_parameter_positions(scratch, graph)};
  for (NestId task = 0; task < splitter->outline.nests.count; task++)
    slicer.slices[task] = (Slice){NEW_ARRAY(scratch, bool, graph->nodes.count),
                                  NEW_ARRAY(scratch, bool, graph->blocks.count),
                                  NEW_ARRAY(scratch, bool, graph->blocks.count)};
  find_deciders(&slicer);
  find_slices(&slicer);
  uint32_t numbers[MOST_NESTS] = {0};
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++) {
    NestId task = leader_of(splitter, nest);
    if (main_nest(splitter, task) != nest)
      continue;
    numbers[task] = splitter->system->tasks.count;
    PUSH(splitter->arena, &splitter->system->tasks, cut_task(&slicer, task));
  }
  FOR_EACH (queue, splitter->queues) {
    queue->from = numbers[queue->from];
    queue->to = numbers[queue->to];
  }
}
