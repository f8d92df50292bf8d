#include "opt/build_linear.h"

#include "analysis/induction.h"
#include "support/number.h"

#include <stdlib.h>

NodeId add_counter(Graph *graph, const Loop *loop, uint32_t step) {
  NodeVector parameters = graph_block(graph, loop->header)->parameters;
  Builder builder = {graph, loop->header, graph_block(graph, loop->header)->location};
  NodeId counter = build_parameter(&builder, loop->header, INDEX_WIDTH);
  for (uint32_t position = 0; position < parameters.count; position++)
    if (induction_step(graph, loop, position))
      graph_name_node(graph, counter, graph_node(graph, parameters.items[position])->name);
  graph_add_argument(graph, loop->entries.items[0], build_constant(&builder, INDEX_WIDTH, 0));
  builder.block = loop_latch(graph, loop);
  graph_add_argument(graph, loop->back_edges.items[0],
                     build_immediate(&builder, OP_ADD, counter, step));
  return counter;
}

NodeId loop_counter(Graph *graph, const Loop *loop, uint32_t step) {
  NodeVector parameters = graph_block(graph, loop->header)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++)
    if (induction_step(graph, loop, position) == step &&
        node_width(graph, parameters.items[position]) == INDEX_WIDTH &&
        node_is_value(graph, loop_first_value(graph, loop, position), 0))
      return parameters.items[position];
  return add_counter(graph, loop, step);
}

uint32_t term_counter_step(Term term) {
  uint32_t size = (uint32_t)llabs(term.coefficient);
  return size >> trailing_zeros(size);
}

static NodeId add_term(Builder *builder, NodeId sum, Term term) {
  NodeId value = term.loop ? loop_counter(builder->graph, term.loop, term_counter_step(term))
                           : build_immediate(builder, OP_MULTIPLY,
                                             build_resize(builder, term.node, INDEX_WIDTH, false),
                                             term_counter_step(term));
  value =
      build_immediate(builder, OP_SHIFT_LEFT, value, trailing_zeros((uint32_t)term.coefficient));
  return build_binary(builder, term.coefficient < 0 ? OP_SUBTRACT : OP_ADD, sum, value);
}

bool linear_is_buildable(const LoopForest *forest, const Linear *form, BlockId block) {
  FOR_EACH (term, *form)
    if (term->loop && !loop_contains(forest, term->loop, block))
      return false;
  return true;
}

static uint32_t term_depth(const LoopForest *forest, Term term) {
  BlockId block = term.loop ? term.loop->header : graph_node(forest->graph, term.node)->block;
  const Loop *loop = block < forest->block_count ? forest->innermost[block] : NULL;
  return loop ? loop->depth : 0;
}

// Outer terms come first, so that their sum can be hoisted.
NodeId build_linear(Builder *builder, const LoopForest *forest, const Linear *form) {
  NodeId sum = build_constant(builder, INDEX_WIDTH, 0);
  for (uint32_t depth = 0, added = 0; added < form->count; depth++)
    FOR_EACH (term, *form)
      if (term_depth(forest, *term) == depth) {
        sum = add_term(builder, sum, *term);
        added++;
      }
  return build_immediate(builder, OP_ADD, sum, form->constant);
}
