// A routine is a pure function of one to three values, which `apply` nodes share. It is a graph of
// one block, with scalar arguments and no state. Its only effects are loads from constant tables.
#pragma once

#include "ir/builder.h"

enum { MOST_ROUTINE_ARGUMENTS = 3 };

static inline NodeId routine_result(const Graph *routine) {
  return node_operand(routine, graph_block(routine, ENTRY_BLOCK)->exits.items[0], FIRST_ARGUMENT);
}

Bits routine_evaluate(const Graph *routine, const Bits *arguments);
// The same, in values of the routine that the caller keeps for the next time.
struct NodeValues;
Bits routine_run(const struct NodeValues *values, const Bits *arguments);

// Builds the routine's body on these arguments. Each load gets a table of its own, so that none
// waits for a port. `loads` starts empty; it lets bodies of one routine reuse an equal load.
NodeId build_routine_body(Builder *builder, const Graph *routine, const NodeId *arguments,
                          Map *loads);
