#include "ir/rewriter.h"

#include "ir/dominators.h"
#include "ir/sweep.h"

Rewriter rewriter_begin(Arena *arena, Graph *graph) {
  return (Rewriter){.builder = {graph, ENTRY_BLOCK, NOWHERE},
                    .from = graph,
                    .copies = NEW_ARRAY(arena, NodeId, graph->nodes.count),
                    .count = graph->nodes.count};
}

NodeId rewriter_value(Rewriter *rewriter, NodeId old) {
  if (old < rewriter->count && rewriter->copies[old])
    return rewriter->copies[old];
  if (rewriter->from == rewriter->builder.graph)
    return graph_resolve(rewriter->from, old);
  const Node *node = graph_node(rewriter->from, old);
  ASSERT(node->opcode == OP_CONSTANT || node->opcode == OP_INPUT);
  return rewriter->copies[old] =
             node->opcode == OP_INPUT
                 ? build_input(&rewriter->builder, node->attribute)
                 : build_bits(&rewriter->builder, constant_bits(rewriter->from, old));
}

NodeId rewriter_operand(Rewriter *rewriter, NodeId old, uint32_t index) {
  return rewriter_value(rewriter, node_operand(rewriter->from, old, index));
}

NodeId rewriter_copy(Rewriter *rewriter, NodeId old, NodeId guard) {
  Builder *builder = &rewriter->builder;
  Node node = *graph_node(rewriter->from, old);
  OpcodeKind kind = opcode_traits[node.opcode].kind;
  NodeId few[3] = {0};
  NodeId *operands = node.operand_count <= COUNT_OF(few)
                         ? few
                         : NEW_ARRAY(builder->graph->arena, NodeId, node.operand_count);
  for (uint32_t index = 0; index < node.operand_count; index++)
    operands[index] = rewriter_value(rewriter, node.operands[index]);
  builder->location = node.location;
  if (guard && (kind == KIND_EFFECT || kind == KIND_EXIT))
    operands[PREDICATE] = build_and(builder, guard, operands[PREDICATE]);
  if (kind == KIND_EXIT && rewriter->blocks)
    node.attribute = rewriter->blocks[node.attribute];
  NodeId copy =
      build_node(builder, node.opcode, node.width, node.attribute, operands, node.operand_count);
  graph_name_node(builder->graph, copy, node.name);
  if (kind == KIND_EFFECT && node_is_access(builder->graph, copy))
    graph_node(builder->graph, copy)->subscript = node.subscript;
  if (kind == KIND_EXIT && copy)
    graph_node(builder->graph, copy)->traffic = node.traffic;
  return copy;
}

void rewriter_copy_nodes(Rewriter *rewriter, BlockId block, NodeId guard) {
  FOR_EACH (node, graph_block(rewriter->from, block)->nodes)
    rewriter->copies[*node] = rewriter_copy(rewriter, *node, guard);
}

NodeVector rewriter_arguments(Rewriter *rewriter, NodeId jump) {
  NodeVector arguments = {0};
  for (uint32_t index = FIRST_ARGUMENT; index < graph_node(rewriter->from, jump)->operand_count;
       index++)
    PUSH(rewriter->builder.graph->arena, &arguments, rewriter_operand(rewriter, jump, index));
  return arguments;
}

void rewriter_bind(Rewriter *rewriter, BlockId block, NodeVector values) {
  NodeVector parameters = graph_block(rewriter->from, block)->parameters;
  for (uint32_t index = 0; index < parameters.count; index++) {
    rewriter->copies[parameters.items[index]] = values.items[index];
    graph_name_node(rewriter->builder.graph, values.items[index],
                    graph_node(rewriter->from, parameters.items[index])->name);
  }
}

void rewriter_absorb_target(Rewriter *rewriter, NodeId jump) {
  Graph *graph = rewriter->builder.graph;
  Node edge = *graph_node(graph, jump);
  NodeVector onward = graph_block(graph, edge.attribute)->exits;
  rewriter->builder.block = edge.block;
  NodeId guard = rewriter_operand(rewriter, jump, PREDICATE);
  rewriter_bind(rewriter, edge.attribute, rewriter_arguments(rewriter, jump));
  rewriter_copy_nodes(rewriter, edge.attribute, guard);
  double runs = 0;
  FOR_EACH (exit, onward)
    runs += graph_node(graph, *exit)->traffic;
  FOR_EACH (exit, onward) {
    NodeId copy = rewriter_copy(rewriter, *exit, guard);
    if (copy && runs > 0)
      graph_node(graph, copy)->traffic *= edge.traffic / runs;
  }
  NodeVector *exits = &graph_block(graph, edge.block)->exits;
  FOR_EACH (exit, *exits)
    if (*exit == jump)
      *exit = LAST(*exits);
  exits->count--;
}

static void replace_all(Rewriter *rewriter, NodeVector nodes) {
  FOR_EACH (node, nodes)
    if (node_width(rewriter->from, *node))
      graph_replace(rewriter->builder.graph, *node, rewriter->copies[*node]);
}

void rewriter_replace_block(Rewriter *rewriter, BlockId block) {
  replace_all(rewriter, graph_block(rewriter->from, block)->parameters);
  replace_all(rewriter, graph_block(rewriter->from, block)->nodes);
}

NodeId rewrite_unchanged(Rewriter *rewriter, NodeId old) {
  const Node *node = graph_node(rewriter->from, old);
  if (node->opcode != OP_PARAMETER)
    return rewriter_copy(rewriter, old, NO_NODE);
  return rewrite_parameter(rewriter, old, 0, node->width);
}

NodeId rewrite_parameter(Rewriter *rewriter, NodeId old, uint32_t low, uint32_t width) {
  const Node *node = graph_node(rewriter->from, old);
  if (node->block != ENTRY_BLOCK)
    return build_parameter(&rewriter->builder, rewriter->builder.block, width);
  Bits reset = bits_shift_right(constant_bits(rewriter->from, node->operands[0]), low, false);
  NodeId state = build_state(&rewriter->builder, bits_resize(reset, width, false));
  graph_node(rewriter->builder.graph, state)->attribute = node->attribute;
  return state;
}

static void rewrite_all(Rewriter *rewriter, RewriteStep *step, NodeVector nodes) {
  FOR_EACH (old, nodes) {
    const Node *node = graph_node(rewriter->from, *old);
    rewriter->builder.location = node->location;
    NodeId made = rewriter->copies[*old] = step(rewriter, *old);
    graph_name_node(rewriter->builder.graph, made, node->name);
  }
}

static Graph *rewrite_unswept(const Graph *graph, RewriteStep *step, void *context) {
  Arena *arena = arena_create();
  Graph *result = graph_create(graph->interface, graph->is_verbatim);
  Rewriter rewriter = {{result, ENTRY_BLOCK, NOWHERE},
                       graph,
                       NEW_ARRAY(arena, NodeId, graph->nodes.count),
                       graph->nodes.count,
                       NEW_ARRAY(arena, BlockId, graph->blocks.count),
                       context};
  result->traffic = graph->traffic;
  RESERVE(result->arena, &result->nodes, graph->nodes.count + graph->nodes.count / 8);
  FOR_EACH (memory, graph->memories)
    graph_add_memory(result, *memory);
  FOR_EACH (routine, graph->routines)
    PUSH(result->arena, &result->routines, *routine);
  BlockVector order = graph_reverse_postorder(arena, graph);
  FOR_EACH (id, order) {
    const Block *old = graph_block(graph, *id);
    rewriter.blocks[*id] = *id == ENTRY_BLOCK ? ENTRY_BLOCK : graph_add_block(result, NOWHERE);
    *graph_block(result, rewriter.blocks[*id]) = block_like(old);
    RESERVE(result->arena, &graph_block(result, rewriter.blocks[*id])->nodes, old->nodes.count);
  }
  FOR_EACH (id, order) {
    const Block *old = graph_block(graph, *id);
    rewriter.builder.block = rewriter.blocks[*id];
    rewrite_all(&rewriter, step, old->parameters);
    rewrite_all(&rewriter, step, old->nodes);
    rewrite_all(&rewriter, step, old->exits);
  }
  arena_destroy(arena);
  return result;
}

Graph *graph_rewrite(const Graph *graph, RewriteStep *step, void *context) {
  Graph *result = rewrite_unswept(graph, step, context);
  return graph_sweep(result) ? graph_tidy(result) : result;
}

Graph *graph_tidy(Graph *graph) {
  enum { MOST_ROUNDS = 8 }; // each folds what the last one's parameters hid
  graph_sweep(graph);
  for (uint32_t round = 1;; round++) {
    Graph *tidier = rewrite_unswept(graph, rewrite_unchanged, NULL);
    graph_destroy(graph);
    graph = tidier;
    if (!graph_sweep(graph) || round == MOST_ROUNDS)
      return graph;
  }
}
