#include "analysis/loop_accesses.h"

#include "analysis/guards.h"

NodeVector *loop_accesses(Arena *arena, const LoopForest *forest, const Loop *loop) {
  const Graph *graph = forest->graph;
  NodeVector *accesses = NEW_ARRAY(arena, NodeVector, graph->memories.count);
  FOR_EACH (block, loop->blocks)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_is_access(graph, *node) && graph_node(graph, *node)->block == *block)
        PUSH(arena, &accesses[graph_node(graph, *node)->attribute], *node);
  return accesses;
}

bool accesses_include_store(const Graph *graph, NodeVector accesses) {
  FOR_EACH (access, accesses)
    if (node_opcode(graph, *access) == OP_STORE)
      return true;
  return false;
}

// Adds the terms that change to the equation, and returns the rest.
static Linear take_changing(const LoopForest *forest, const Loop *loop, const Linear *form,
                            int64_t sign, Equation *equation) {
  Linear steady = {.constant = form->constant};
  FOR_EACH (term, *form)
    if (term_varies_in(forest, *term, loop))
      equation_add(equation, sign * term->coefficient, term_most(forest->graph, *term));
    else
      steady.items[steady.count++] = *term;
  return steady;
}

static bool may_equal_in_box(const LoopForest *forest, const Loop *loop, const Linear *left,
                             const Linear *right) {
  Equation equation = {0};
  Linear one = take_changing(forest, loop, left, 1, &equation);
  Linear other = take_changing(forest, loop, right, -1, &equation), difference;
  if (!linear_combine(&one, -1, &other, &difference))
    return true;
  equation.constant = difference.constant;
  FOR_EACH (term, difference)
    equation_add(&equation, term->coefficient, term_most(forest->graph, *term));
  return equation_may_hold(&equation);
}

// The same index, with the loop's term counting back from its last iteration.
static bool count_backward(const Linear *form, const Loop *loop, const Linear *last,
                           Linear *result) {
  const Linear count = {.count = 1, .items = {{NO_NODE, loop, 1}}};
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
