// Turns a nest of two loops inside out. What the inner loop carried waits in an array, with a word
// for each iteration of the outer loop, so a slow recurrence no longer sets the interval. The outer
// loop's head then runs in the first round, and its tail in the last.
#include "analysis/induction.h"
#include "analysis/lanes.h"
#include "analysis/loop_accesses.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum { LONGEST_ROUND = 1 << 16 };

typedef struct {
  Optimizer *optimizer;
  LoopForest forest;
  Rewriter rewriter;
  const Loop *outer, *inner; // as they were
  NodeId place, is_first;    // the count of the new inner loop, and whether the round is the first
} Exchange;

// A new loop, as it is being built.
typedef struct {
  BlockId header;
  NodeId count;
  NodeVector first_values, next_values;
} Frame;

static NodeId add_carried(Exchange *exchange, Frame *frame, NodeId first, const char *name) {
  Builder *builder = &exchange->rewriter.builder;
  NodeId parameter = build_parameter(builder, frame->header, node_width(builder->graph, first));
  graph_name_node(builder->graph, parameter, name);
  PUSH(exchange->optimizer->scratch, &frame->first_values, first);
  return parameter;
}

static Frame begin_loop(Exchange *exchange, const Loop *model, const Loop *place) {
  Builder *builder = &exchange->rewriter.builder;
  Block old = *graph_block(builder->graph, model->header);
  Frame frame = {.header = graph_add_block(builder->graph, old.location)};
  old.loop.identity = loop_facts(builder->graph, place)->identity; // a plan goes by the place
  old.loop.is_interchanged = true;
  *graph_block(builder->graph, frame.header) = block_like(&old);
  builder->location = old.location;
  frame.count = add_carried(exchange, &frame, build_constant(builder, INDEX_WIDTH, 0), NULL);
  return frame;
}

static NodeId is_at_last(Exchange *exchange, const Frame *frame) {
  Builder *builder = &exchange->rewriter.builder;
  uint64_t trips = graph_block(builder->graph, frame->header)->loop.trip_count;
  return build_immediate(builder, OP_EQUAL, frame->count, (int64_t)trips - 1);
}

// What a counter of an old loop is, given that loop's count.
static NodeId counted_value(Exchange *exchange, const Loop *loop, uint32_t position, NodeId count) {
  Builder *builder = &exchange->rewriter.builder;
  NodeId first =
      rewriter_value(&exchange->rewriter, loop_first_value(builder->graph, loop, position));
  count = build_resize(builder, count, node_width(builder->graph, first), false);
  return build_binary(
      builder, OP_ADD, first,
      build_immediate(builder, OP_MULTIPLY, count, induction_step(builder->graph, loop, position)));
}

static MemoryId add_array(const Exchange *exchange, NodeId value) {
  Graph *graph = exchange->rewriter.builder.graph;
  const Node *node = graph_node(graph, value);
  return graph_add_memory(graph, (Memory){.name = node->name ? node->name : "carried",
                                          .kind = MEMORY_LOCAL,
                                          .width = node->width,
                                          .length = loop_facts(graph, exchange->outer)->trip_count,
                                          .location = node->location});
}

// `first` in the first round, and after that what the array was given in the round before.
static NodeId recall(Exchange *exchange, MemoryId array, NodeId first) {
  Builder *builder = &exchange->rewriter.builder;
  return build_select(builder, exchange->is_first, first,
                      build_load(builder, array, build_bit(builder, true), exchange->place));
}

// A load that the nest may overwrite happens in the first round, and its word is kept.
static void copy_head(Exchange *exchange) {
  Rewriter *rewriter = &exchange->rewriter;
  Graph *graph = rewriter->builder.graph;
  const NodeVector *accesses =
      loop_accesses(exchange->optimizer->scratch, &exchange->forest, exchange->outer);
  FOR_EACH (id, graph_block(graph, exchange->outer->header)->nodes) {
    Node node = *graph_node(graph, *id);
    bool is_kept =
        node.opcode == OP_LOAD && accesses_include_store(graph, accesses[node.attribute]);
    NodeId copy =
        rewriter_copy(rewriter, *id, is_kept || !node.width ? exchange->is_first : NO_NODE);
    if (is_kept) {
      MemoryId array = add_array(exchange, *id);
      NodeId kept = recall(exchange, array, copy);
      build_store(&rewriter->builder, array, exchange->is_first, exchange->place, copy);
      copy = kept;
    }
    rewriter->copies[*id] = copy;
  }
}

static void copy_body(Exchange *exchange, NodeId round) {
  Rewriter *rewriter = &exchange->rewriter;
  Graph *graph = rewriter->builder.graph;
  const Loop *inner = exchange->inner;
  NodeVector parameters = graph_block(graph, inner->header)->parameters;
  NodeVector values = rewriter_arguments(rewriter, inner->entries.items[0]);
  MemoryId *arrays = NEW_ARRAY(exchange->optimizer->scratch, MemoryId, parameters.count);
  for (uint32_t position = 0; position < parameters.count; position++)
    if (induction_step(graph, inner, position)) {
      values.items[position] = counted_value(exchange, inner, position, round);
    } else {
      arrays[position] = add_array(exchange, parameters.items[position]);
      values.items[position] = recall(exchange, arrays[position], values.items[position]);
    }
  rewriter_bind(rewriter, inner->header, values);
  rewriter_copy_nodes(rewriter, inner->header, NO_NODE);
  for (uint32_t position = 0; position < parameters.count; position++)
    if (!induction_step(graph, inner, position))
      build_store(&rewriter->builder, arrays[position], build_bit(&rewriter->builder, true),
                  exchange->place,
                  rewriter_value(rewriter, loop_next_value(graph, inner, position)));
}

static void close_loop(Exchange *exchange, Frame *frame, BlockId sequel, NodeVector results) {
  Builder *builder = &exchange->rewriter.builder;
  NodeId is_last = is_at_last(exchange, frame);
  frame->next_values.items[0] = build_immediate(builder, OP_ADD, frame->count, 1);
  build_jump(builder, frame->header, build_not(builder, is_last), frame->next_values);
  build_jump(builder, sequel, is_last, results);
}

// What the outer loop carried changes only in the last round, so each round starts it afresh.
static void interchange(Exchange *exchange) {
  Rewriter *rewriter = &exchange->rewriter;
  Builder *builder = &rewriter->builder;
  Graph *graph = builder->graph;
  Arena *arena = exchange->optimizer->scratch;
  const Loop *outer = exchange->outer;
  Frame rounds = begin_loop(exchange, exchange->inner, outer),
        places = begin_loop(exchange, outer, exchange->inner);
  builder->block = rounds.header;
  exchange->is_first = build_immediate(builder, OP_EQUAL, rounds.count, 0);
  NodeId is_last_round = is_at_last(exchange, &rounds);
  builder->block = places.header;
  exchange->place = places.count;
  NodeVector values = rewriter_arguments(rewriter, outer->entries.items[0]);
  for (uint32_t position = 0; position < values.count; position++)
    values.items[position] = induction_step(graph, outer, position)
                                 ? counted_value(exchange, outer, position, places.count)
                                 : add_carried(exchange, &places, values.items[position], NULL);
  rewriter_bind(rewriter, outer->header, values);
  copy_head(exchange);
  copy_body(exchange, rounds.count);
  rewriter_bind(rewriter, LAST(outer->blocks),
                rewriter_arguments(rewriter, exchange->inner->exits.items[0]));
  rewriter_copy_nodes(rewriter, LAST(outer->blocks), is_last_round);
  PUSH(arena, &places.next_values, NO_NODE);
  PUSH(arena, &rounds.next_values, NO_NODE);
  for (uint32_t position = 0; position < values.count; position++)
    if (!induction_step(graph, outer, position))
      PUSH(arena, &places.next_values,
           rewriter_value(rewriter, loop_next_value(graph, outer, position)));
  BlockId latch = graph_add_block(graph, builder->location);
  close_loop(exchange, &places, latch, (NodeVector){0});
  builder->block = latch;
  close_loop(exchange, &rounds, graph_node(graph, outer->exits.items[0])->attribute,
             rewriter_arguments(rewriter, outer->exits.items[0]));
  builder->block = rounds.header;
  build_jump(builder, places.header, build_bit(builder, true), places.first_values);
  FOR_EACH (block, outer->blocks)
    rewriter_replace_block(rewriter, *block);
  retarget_jump(graph, outer->entries.items[0], rounds.header, rounds.first_values);
}

bool nest_may_interchange(Linearity *linearity, const Loop *outer) {
  const Graph *graph = linearity->forest->graph;
  if (!nest_is_rectangular(linearity->forest, outer) || loop_facts(graph, outer)->wishes ||
      loop_facts(graph, outer->children.items[0])->wishes)
    return false;
  uint64_t trips = loop_facts(graph, outer)->trip_count;
  return trips <= LONGEST_ROUND && find_lane_values(linearity, outer, trips);
}

// One nest at a time.
bool interchange_loops(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Exchange exchange = {.optimizer = optimizer, .forest = loops_find(optimizer->scratch, graph)};
  Linearity linearity = linearity_begin(optimizer->scratch, &exchange.forest);
  FOR_EACH (loop, exchange.forest.loops) {
    const LoopFacts *facts = loop_facts(graph, *loop);
    if (!plan_for_loop(optimizer->plan, facts->identity).is_interchanged ||
        facts->is_interchanged || !nest_may_interchange(&linearity, *loop))
      continue;
    exchange.rewriter = rewriter_begin(optimizer->scratch, graph);
    exchange.outer = *loop;
    exchange.inner = (*loop)->children.items[0];
    interchange(&exchange);
    return true;
  }
  return false;
}
