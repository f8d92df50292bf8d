#include "analysis/loop_accesses.h"

#include "analysis/guards.h"

static NodeVector *accesses_in(Arena *arena, const Graph *graph, BlockVector blocks) {
  NodeVector *accesses = NEW_ARRAY(arena, NodeVector, graph->memories.count);
  FOR_EACH (block, blocks)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_is_access(graph, *node) && graph_node(graph, *node)->block == *block)
        PUSH(arena, &accesses[graph_node(graph, *node)->attribute], *node);
  return accesses;
}

NodeVector *loop_accesses(Arena *arena, const LoopForest *forest, const Loop *loop) {
  return accesses_in(arena, forest->graph, loop->blocks);
}

NodeVector *accesses_by_memory(Arena *arena, const LoopForest *forest) {
  return accesses_in(arena, forest->graph, forest->dominators.order);
}

bool accesses_include_store(const Graph *graph, NodeVector accesses) {
  FOR_EACH (access, accesses)
    if (node_opcode(graph, *access) == OP_STORE)
      return true;
  return false;
}

// Adds the terms that change to the equation, and leaves the rest in `steady`.
static void take_changing(const LoopForest *forest, const Loop *loop, const Linear *form,
                          int64_t sign, Equation *equation, Linear *steady) {
  steady->constant = form->constant;
  steady->count = 0;
  FOR_EACH (term, *form)
    if (term_varies_in(forest, *term, loop))
      equation_add(equation, sign * term->coefficient, term_most(forest->graph, *term));
    else
      steady->items[steady->count++] = *term;
}

static bool may_equal_in_box(const LoopForest *forest, const Loop *loop, const Linear *left,
                             const Linear *right) {
  Equation equation = {0};
  Linear one, other;
  take_changing(forest, loop, left, 1, &equation, &one);
  take_changing(forest, loop, right, -1, &equation, &other);
  return !equation_add_difference(&equation, forest->graph, &one, &other) ||
         equation_may_hold(&equation);
}

// The same index, with the loop's term counting back from its last iteration.
static bool count_backward(const Linear *form, const Loop *loop, const Linear *last,
                           Linear *result) {
  const Linear count = linear_count(loop);
  Linear shift;
  return linear_combine(last, -2, &count, &shift) &&
         linear_combine(form, linear_stride(form, loop), &shift, result);
}

bool linear_may_equal_during(Linearity *linearity, const Loop *loop, const Linear *left,
                             const Linear *right) {
  Linear last, one, other;
  return may_equal_in_box(linearity->forest, loop, left, right) &&
         (loop_facts(linearity->forest->graph, loop)->trip_count ||
          !find_last_count(linearity, loop, &last) || !count_backward(left, loop, &last, &one) ||
          !count_backward(right, loop, &last, &other) ||
          may_equal_in_box(linearity->forest, loop, &one, &other));
}
