#include "ir/routine.h"

#include "ir/node_values.h"
#include "ir/rewriter.h"

static Bits table_word(const Memory *table, Bits index) {
  bool is_inside =
      bits_is_zero(bits_shift_right(index, 64, false)) && index.words[0] < table->length;
  return is_inside ? memory_initial_word(table, index.words[0])
                   : bits_from_unsigned(table->width, 0);
}

Bits routine_run(const NodeValues *values, const Bits *arguments) {
  const Graph *routine = values->graph;
  for (NodeId id = 1; id < routine->nodes.count; id++) {
    const Node *node = graph_node(routine, id);
    if (node->opcode == OP_INPUT)
      copy_word(values->of[id], arguments[node->attribute].words, node->width);
  }
  FOR_EACH (id, graph_block(routine, ENTRY_BLOCK)->nodes) {
    const Node *node = graph_node(routine, *id);
    if (node->opcode != OP_LOAD) {
      node_values_evaluate(values, *id);
      continue;
    }
    Bits word = table_word(graph_memory(routine, node->attribute),
                           node_values_bits(values, node->operands[INDEX]));
    copy_word(values->of[*id], word.words, node->width);
  }
  return node_values_bits(values, routine_result(routine));
}

Bits routine_evaluate(const Graph *routine, const Bits *arguments) {
  Arena *arena = arena_create();
  NodeValues values = node_values_create(arena, routine);
  Bits result = routine_run(&values, arguments);
  arena_destroy(arena);
  return result;
}

static NodeId load_from_copy(Builder *builder, Rewriter *rewriter, NodeId id, Map *loads) {
  Graph *graph = builder->graph;
  MemoryId memory = graph_node(rewriter->from, id)->attribute;
  NodeId index = rewriter_operand(rewriter, id, INDEX);
  NodeId *known = map_slot(graph->arena, loads, pair_key(index, memory));
  if (!*known || graph_node(graph, *known)->block != builder->block) {
    Memory table = *graph_memory(rewriter->from, memory);
    table.location = builder->location;
    *known = build_load(builder, graph_add_memory(graph, table), build_bit(builder, true), index);
  }
  return *known;
}

static NodeId copy_node(Builder *builder, Rewriter *rewriter, NodeId id, Map *loads) {
  const Node *node = graph_node(rewriter->from, id);
  NodeId operands[3];
  if (node->opcode == OP_LOAD)
    return load_from_copy(builder, rewriter, id, loads);
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = rewriter_operand(rewriter, id, index);
  return build_node(builder, node->opcode, node->width, node->attribute, operands,
                    node->operand_count);
}

NodeId build_routine_body(Builder *builder, const Graph *routine, const NodeId *arguments,
                          Map *loads) {
  Arena *arena = arena_create();
  Rewriter rewriter = {.builder = *builder,
                       .from = routine,
                       .copies = NEW_ARRAY(arena, NodeId, routine->nodes.count),
                       .count = routine->nodes.count};
  for (NodeId id = 1; id < routine->nodes.count; id++)
    if (node_opcode(routine, id) == OP_INPUT)
      rewriter.copies[id] = arguments[graph_node(routine, id)->attribute];
  FOR_EACH (id, graph_block(routine, ENTRY_BLOCK)->nodes)
    rewriter.copies[*id] = copy_node(builder, &rewriter, *id, loads);
  NodeId result = rewriter_value(&rewriter, routine_result(routine));
  arena_destroy(arena);
  return result;
}
