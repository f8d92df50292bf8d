// The trace of a random loop, in which iterations are skipped, against evaluating every iteration.
#include "random_logic.h"
#include "split/tracer.h"

#include <stdlib.h>
#include <string.h>

enum { TRIPS = 300, PARAMETERS = 3, LOADS = 2, COUNTER_WIDTH = 16 };

static BlockId add_loop(Generator *generator, NodeVector *firsts) {
  Builder *builder = &generator->builder;
  Graph *graph = builder->graph;
  BlockId loop = graph_add_block(graph, NOWHERE);
  for (uint32_t position = 0; position < PARAMETERS; position++) {
    uint32_t width = position ? random_width(generator, generator->widest) : COUNTER_WIDTH;
    PUSH(graph->arena, &generator->pool, build_parameter(builder, loop, width));
    PUSH(graph->arena, firsts,
         position ? build_bits(builder, random_bits(generator, width))
                  : build_constant(builder, width, 0));
  }
  build_jump(builder, loop, build_bit(builder, true), *firsts);
  return builder->block = loop;
}

// The first parameter counts the trips. Most others move by a constant.
static NodeId close_loop(Generator *generator) {
  Builder *builder = &generator->builder;
  Graph *graph = builder->graph;
  NodeVector nexts = {0};
  FOR_EACH (parameter, graph_block(graph, builder->block)->parameters) {
    uint32_t width = node_width(graph, *parameter);
    NodeId step = !nexts.count                 ? build_constant(builder, width, 1)
                  : random_below(generator, 4) ? build_bits(builder, random_bits(generator, width))
                                               : random_value(generator, width, 2);
    PUSH(graph->arena, &nexts, build_binary(builder, OP_ADD, *parameter, step));
  }
  NodeId goes_on = build_immediate(builder, OP_NOT_EQUAL, nexts.items[0], TRIPS);
  NodeId jump = build_jump(builder, builder->block, goes_on, nexts);
  build_return(builder, build_not(builder, goes_on), (NodeVector){0}, NO_NODE);
  return jump;
}

static void check_iteration(const Graph *graph, BlockId loop, Bits *values, TraceCursor *cursor) {
  FOR_EACH (id, graph_block(graph, loop)->nodes) {
    if (node_opcode(graph, *id) != OP_LOAD) {
      values[*id] = node_value(graph, *id, values);
    } else if (!bits_is_zero(values[node_operand(graph, *id, PREDICATE)])) {
      ASSERT(!trace_is_over(cursor));
      Event event = trace_event(cursor);
      uint64_t index = values[node_operand(graph, *id, INDEX)].words[0];
      ASSERT(event.access == *id && event.is_sure && event.index == MIN(index, UNKNOWN_INDEX - 1));
      trace_advance(cursor);
    }
  }
}

static void check_trace(const Graph *graph, NodeVector firsts, NodeId jump, const Trace *trace) {
  Bits *values = NEW_ARRAY(graph->arena, Bits, graph->nodes.count), passed[PARAMETERS];
  for (NodeId id = 1; id < graph->nodes.count; id++)
    if (node_is_constant(graph, id))
      values[id] = constant_bits(graph, id);
  BlockId loop = graph_node(graph, jump)->block;
  TraceCursor cursor = trace_begin(trace);
  for (uint32_t trip = 0; trip < TRIPS; trip++) {
    for (uint32_t position = 0; position < PARAMETERS; position++)
      passed[position] = values[trip ? node_operand(graph, jump, FIRST_ARGUMENT + position)
                                     : firsts.items[position]];
    for (uint32_t position = 0; position < PARAMETERS; position++)
      values[graph_block(graph, loop)->parameters.items[position]] = passed[position];
    check_iteration(graph, loop, values, &cursor);
  }
  ASSERT(trace_is_over(&cursor));
}

// Returns whether any iteration was skipped.
static bool test_random_loop(uint64_t seed) {
  Graph *graph = graph_create(&(Interface){0}, false);
  Generator generator = {{graph, ENTRY_BLOCK, NOWHERE}, seed, seed % 2 ? 64 : 12, .is_raw = false};
  MemoryId memory = graph_add_memory(graph, (Memory){.width = 8, .length = 1, .is_volatile = true});
  NodeVector firsts = {0};
  add_loop(&generator, &firsts);
  for (uint32_t load = 0; load < LOADS; load++) {
    NodeId operands[] = {random_value(&generator, 1, 2), NO_NODE};
    operands[INDEX] = random_value(&generator, random_width(&generator, generator.widest), 2);
    graph_add_node(graph, &(Node){.opcode = OP_LOAD,
                                  .width = 8,
                                  .attribute = memory,
                                  .block = generator.builder.block,
                                  .operands = operands,
                                  .operand_count = COUNT_OF(operands)});
  }
  NodeId jump = close_loop(&generator);
  PostDominators after = post_dominators_find(graph->arena, graph);
  TraceRequest request = {graph, &after, &(bool){true}, (bool[]){false, false}};
  Trace trace = trace_accesses(graph->arena, request, NO_NODE, NO_BLOCK), copy = {0};
  bool *is_wanted = NEW_ARRAY(graph->arena, bool, graph->nodes.count);
  memset(is_wanted, true, graph->nodes.count);
  trace_add_wanted(graph->arena, &copy, &trace, is_wanted);
  ASSERT(trace.is_whole && copy.stored.count == trace.stored.count);
  check_trace(graph, firsts, jump, &copy);
  graph_destroy(graph);
  return trace.length > trace.stored.count;
}

int main(int count, char **arguments) {
  uint64_t loops = count > 1 ? strtoull(arguments[1], NULL, 10) : 400, skipping = 0;
  for (uint64_t seed = 0; seed < loops; seed++)
    skipping += test_random_loop(seed);
  ASSERT(skipping > loops / 8);
  return 0;
}
