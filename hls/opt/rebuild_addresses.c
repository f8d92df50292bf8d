// Builds indices afresh from their linear forms, so that accesses share what they have in common, a
// product with a counter becomes a counter of its own, and counters start at zero, where their sums
// are often mere wiring. Loops of known length then end on an equality with one of these counters.
#include "analysis/induction.h"
#include "analysis/linear.h"
#include "opt/passes.h"
#include "support/number.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  Graph *graph;
  LoopForest forest;
  Linearity linearity;
  Map counters;     // from a header and a step
  NodeId *smallest; // for each header, the counter with the least step
  uint32_t *smallest_steps;
} Rebuilder;

static NodeId add_counter(Graph *graph, const Loop *loop, uint32_t step) {
  NodeVector parameters = graph_block(graph, loop->header)->parameters;
  Builder builder = {graph, loop->header, graph_block(graph, loop->header)->location};
  const char *name = NULL;
  for (uint32_t position = 0; position < parameters.count; position++) {
    int64_t its_step = induction_step(graph, loop, position);
    if (its_step == step && node_width(graph, parameters.items[position]) == INDEX_WIDTH &&
        node_is_value(graph, loop_first_value(graph, loop, position), 0))
      return parameters.items[position];
    name = its_step && !name ? graph_node(graph, parameters.items[position])->name : name;
  }
  NodeId counter = build_parameter(&builder, loop->header, INDEX_WIDTH);
  graph_name_node(graph, counter, name);
  graph_add_argument(graph, loop->entries.items[0], build_constant(&builder, INDEX_WIDTH, 0));
  builder.block = graph_node(graph, loop->back_edges.items[0])->block;
  graph_add_argument(graph, loop->back_edges.items[0],
                     build_immediate(&builder, OP_ADD, counter, step));
  return counter;
}

static NodeId counter_for(Rebuilder *rebuilder, const Loop *loop, uint32_t step) {
  NodeId *counter = map_slot(rebuilder->arena, &rebuilder->counters, pair_key(loop->header, step));
  if (!*counter)
    *counter = add_counter(rebuilder->graph, loop, step);
  if (!rebuilder->smallest[loop->header] || step < rebuilder->smallest_steps[loop->header]) {
    rebuilder->smallest[loop->header] = *counter;
    rebuilder->smallest_steps[loop->header] = step;
  }
  return *counter;
}

static NodeId add_term(Rebuilder *rebuilder, Builder *builder, NodeId sum, Term term) {
  uint32_t size = (uint32_t)llabs(term.coefficient), shift = trailing_zeros(size);
  NodeId value = term.loop ? counter_for(rebuilder, term.loop, size >> shift)
                           : build_immediate(builder, OP_MULTIPLY,
                                             build_resize(builder, term.node, INDEX_WIDTH, false),
                                             size >> shift);
  return build_binary(builder, term.coefficient < 0 ? OP_SUBTRACT : OP_ADD, sum,
                      build_immediate(builder, OP_SHIFT_LEFT, value, shift));
}

// Where a loop starts from a value, its own counter holds that already, and is best left alone.
static bool is_worth_rebuilding(const Rebuilder *rebuilder, const Linear *form, BlockId block) {
  bool has_counter = false;
  FOR_EACH (term, *form) {
    if (term->loop && (!loop_facts(rebuilder->graph, term->loop)->trip_count ||
                       !loop_contains(&rebuilder->forest, term->loop, block)))
      return false;
    has_counter |= term->loop != NULL;
  }
  return has_counter;
}

static uint32_t term_depth(const Rebuilder *rebuilder, Term term) {
  BlockId block = term.loop ? term.loop->header : graph_node(rebuilder->graph, term.node)->block;
  const Loop *loop = block == NO_BLOCK ? NULL : rebuilder->forest.innermost[block];
  return loop ? loop->depth : 0;
}

// Outer terms come first, so that their sum can be hoisted.
static void rebuild(Rebuilder *rebuilder, NodeId access, const Linear *form) {
  Graph *graph = rebuilder->graph;
  Builder builder = {graph, graph_node(graph, access)->block, graph_node(graph, access)->location};
  NodeId sum = build_constant(&builder, INDEX_WIDTH, 0);
  for (uint32_t depth = 0, added = 0; added < form->count; depth++)
    FOR_EACH (term, *form)
      if (term_depth(rebuilder, *term) == depth) {
        sum = add_term(rebuilder, &builder, sum, *term);
        added++;
      }
  sum = build_immediate(&builder, OP_ADD, sum, form->constant);
  graph_node(graph, access)->operands[INDEX] = sum;
}

static void rebuild_exit_test(Rebuilder *rebuilder, const Loop *loop) {
  Graph *graph = rebuilder->graph;
  uint64_t trips = loop_facts(graph, loop)->trip_count;
  if (!trips || trips > INT32_MAX || loop->exits.count != 1 || !loop_is_simple(loop))
    return;
  NodeId again = loop->back_edges.items[0], leave = loop->exits.items[0];
  if (graph_node(graph, again)->block != graph_node(graph, leave)->block)
    return;
  // The step is odd, so the counter does not come to its last value early by wrapping.
  uint32_t step = rebuilder->smallest[loop->header] ? rebuilder->smallest_steps[loop->header] : 1;
  Builder builder = {graph, graph_node(graph, again)->block, graph_node(graph, again)->location};
  NodeId is_last = build_immediate(&builder, OP_EQUAL, counter_for(rebuilder, loop, step),
                                   (int64_t)(step * (trips - 1)));
  NodeId is_not_last = build_not(&builder, is_last);
  graph_node(graph, leave)->operands[PREDICATE] = is_last;
  graph_node(graph, again)->operands[PREDICATE] = is_not_last;
}

bool rebuild_addresses(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  Rebuilder rebuilder = {.arena = arena,
                         .graph = graph,
                         .forest = loops_find(arena, graph),
                         .smallest = NEW_ARRAY(arena, NodeId, graph->blocks.count),
                         .smallest_steps = NEW_ARRAY(arena, uint32_t, graph->blocks.count)};
  rebuilder.linearity = linearity_begin(arena, &rebuilder.forest);
  FOR_EACH (block, rebuilder.forest.dominators.order)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_is_access(graph, *node) &&
          is_worth_rebuilding(&rebuilder, access_form(&rebuilder.linearity, *node), *block))
        rebuild(&rebuilder, *node, access_form(&rebuilder.linearity, *node));
  FOR_EACH (loop, rebuilder.forest.loops)
    rebuild_exit_test(&rebuilder, *loop);
  return rebuilder.forest.loops.count;
}
