#include "opt/edit.h"

#include "analysis/traffic.h"
#include "ir/compose.h"
#include "support/number.h"

#include <math.h>

void retarget_jump(Graph *graph, NodeId jump, BlockId target, NodeVector arguments) {
  Node *node = graph_node(graph, jump);
  NodeVector operands = {0};
  PUSH(graph->arena, &operands, node->operands[PREDICATE]);
  FOR_EACH (argument, arguments)
    PUSH(graph->arena, &operands, *argument);
  node->attribute = target;
  node->operands = operands.items;
  node->operand_count = operands.count;
}

NodeVector exit_arguments(const Graph *graph, NodeId exit) {
  const Node *node = graph_node(graph, exit);
  uint32_t count = node->operand_count - FIRST_ARGUMENT;
  return (NodeVector){node->operands + FIRST_ARGUMENT, count, count};
}

BlockId split_edge(Graph *graph, NodeId jump) {
  Node node = *graph_node(graph, jump);
  Builder builder = {graph, graph_add_block(graph, node.location), node.location};
  build_jump(&builder, node.attribute, build_bit(&builder, true), exit_arguments(graph, jump));
  retarget_jump(graph, jump, builder.block, (NodeVector){0});
  return builder.block;
}

NodeId add_parameter_like(Graph *graph, BlockId block, NodeId value) {
  Node model = *graph_node(graph, value);
  NodeId parameter = build_parameter(&(Builder){graph, block, model.location}, block, model.width);
  graph_name_node(graph, parameter, model.name);
  return parameter;
}

NodeVector copy_parameters(Builder *builder, BlockId block, BlockId model) {
  Graph *graph = builder->graph;
  NodeVector copies = {0};
  FOR_EACH (parameter, graph_block(graph, model)->parameters) {
    builder->location = graph_node(graph, *parameter)->location;
    PUSH(graph->arena, &copies, add_parameter_like(graph, block, *parameter));
  }
  return copies;
}

void bind_join(Arena *scratch, Rewriter *rewriter, NodeVector edges, NodeVector conditions) {
  const Graph *graph = rewriter->builder.graph;
  BlockId join = graph_node(graph, edges.items[0])->attribute;
  NodeVector values = {0};
  for (uint32_t position = 0; position < graph_block(graph, join)->parameters.count; position++) {
    ChoiceVector choices = {0};
    for (uint32_t index = 0; index < edges.count; index++)
      PUSH(scratch, &choices,
           (Choice){conditions.items[index],
                    rewriter_operand(rewriter, edges.items[index], FIRST_ARGUMENT + position)});
    PUSH(scratch, &values, build_choice(&rewriter->builder, choices));
  }
  rewriter_bind(rewriter, join, values);
}

// Makes the first of the exits do the work of all.
static void join_exits(Arena *scratch, Builder *builder, NodeVector exits) {
  Graph *graph = builder->graph;
  Node first = *graph_node(graph, exits.items[0]);
  NodeVector predicates = {0};
  builder->location = first.location;
  for (uint32_t index = FIRST_ARGUMENT; index < first.operand_count; index++) {
    ChoiceVector choices = {0};
    FOR_EACH (exit, exits)
      PUSH(scratch, &choices,
           (Choice){node_operand(graph, *exit, PREDICATE), node_operand(graph, *exit, index)});
    first.operands[index] = build_choice(builder, choices);
  }
  FOR_EACH (exit, exits)
    PUSH(scratch, &predicates, node_operand(graph, *exit, PREDICATE));
  first.operands[PREDICATE] = build_tree(builder, OP_OR, predicates.items, predicates.count);
  graph_node(graph, exits.items[0])->traffic = exits_traffic(graph, exits);
}

void merge_exits(Arena *scratch, Graph *graph, BlockId block) {
  Builder builder = {graph, block, NOWHERE};
  Map positions = {0};
  VECTOR(NodeVector) groups = {0};
  FOR_EACH (exit, graph_block(graph, block)->exits) {
    uint32_t *position = map_slot(scratch, &positions, graph_node(graph, *exit)->attribute);
    if (!*position) {
      PUSH(scratch, &groups, (NodeVector){0});
      *position = groups.count;
    }
    PUSH(scratch, &groups.items[*position - 1], *exit);
  }
  NodeVector *exits = &graph_block(graph, block)->exits;
  exits->count = 0;
  FOR_EACH (group, groups) {
    if (group->count > 1)
      join_exits(scratch, &builder, *group);
    exits->items[exits->count++] = group->items[0];
  }
  if (exits->count == 1)
    graph_node(graph, exits->items[0])->operands[PREDICATE] = build_bit(&builder, true);
}

void cancel_effect(Graph *graph, NodeId effect) {
  NodeId never = build_bit(&(Builder){graph, NO_BLOCK, NOWHERE}, false);
  graph_node(graph, effect)->operands[PREDICATE] = never;
}

LoopFacts divided_facts(LoopFacts facts, uint64_t factor) {
  double likely = facts.is_foreseen ? foreseen_groups(&facts, 0, factor)
                                    : (facts.likely_trips - 1) / (double)factor + 1;
  facts.trip_count = divide_up(facts.trip_count, factor);
  facts.trip_bound = divide_up(facts.trip_bound, factor);
  facts.copies = (uint32_t)(MAX(facts.copies, 1U) * factor);
  facts.hinted_least = ceil(facts.hinted_least / (double)factor);
  facts.hinted_most = ceil(facts.hinted_most / (double)factor);
  facts.likely_trips = facts.trip_count ? (double)facts.trip_count : likely;
  return facts;
}

MemoryId add_scalar_variable(Graph *graph, const char *name, uint32_t width, Location location) {
  return graph_add_memory(
      graph,
      (Memory){.name = name, .width = width, .length = 1, .is_scalar = true, .location = location});
}

NodeId build_scalar_load(Builder *builder, MemoryId variable) {
  return build_load(builder, variable, build_bit(builder, true),
                    build_constant(builder, INDEX_WIDTH, 0));
}

void build_scalar_store(Builder *builder, MemoryId variable, NodeId predicate, NodeId value) {
  build_store(builder, variable, predicate, build_constant(builder, INDEX_WIDTH, 0), value);
}

NodeId delay_by_iteration(Builder *builder, const Loop *loop, NodeId value, const char *name) {
  Graph *graph = builder->graph;
  uint32_t width = node_width(graph, value);
  NodeId older = build_parameter(builder, loop->header, width);
  graph_name_node(graph, older, name);
  graph_add_argument(graph, loop->entries.items[0], build_constant(builder, width, 0));
  graph_add_argument(graph, loop->back_edges.items[0], value);
  return older;
}
