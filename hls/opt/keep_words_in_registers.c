// A word that a loop reads and writes at one index, such as a running sum, is read once before the
// loop and written once after it. Meanwhile it lives in a scalar, which promotion makes a value.
#include "analysis/loop_accesses.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum { MOST_ACCESSES = 256 };

typedef struct {
  Graph *graph;
  LoopForest forest;
  Linearity linearity;
  const Loop *loop;
  BlockVector ways_out; // a block on each exit of the loop, once one is needed
} Keeper;

static bool stands_alone(Keeper *keeper, NodeId store, NodeVector accesses) {
  const Linear *form = access_form(&keeper->linearity, store);
  if (loop_defines(&keeper->forest, keeper->loop, node_operand(keeper->graph, store, INDEX)))
    return false;
  FOR_EACH (access, accesses) {
    const Linear *other = access_form(&keeper->linearity, *access);
    if (!linear_equal(form, other) &&
        linear_may_equal_during(&keeper->linearity, keeper->loop, form, other))
      return false;
  }
  return true;
}

// The flag that says whether to write the word back folds away where the loop always writes it.
static void keep_word(Keeper *keeper, NodeId store, NodeVector accesses) {
  Graph *graph = keeper->graph;
  Node model = *graph_node(graph, store);
  Memory memory = *graph_memory(graph, model.attribute);
  MemoryId word = add_scalar_variable(graph, memory.name, memory.width, memory.location),
           is_written = add_scalar_variable(graph, memory.name, 1, memory.location);
  Builder builder = {graph, loop_preheader(graph, keeper->loop), model.location};
  NodeId always = build_bit(&builder, true);
  build_scalar_store(&builder, word, always,
                     build_load(&builder, model.attribute, always, model.operands[INDEX]));
  build_scalar_store(&builder, is_written, always, build_bit(&builder, false));
  FOR_EACH (access, accesses) {
    if (!linear_equal(access_form(&keeper->linearity, store),
                      access_form(&keeper->linearity, *access)))
      continue;
    graph_node(graph, *access)->attribute = word;
    builder.block = graph_node(graph, *access)->block;
    if (node_opcode(graph, *access) == OP_STORE)
      build_scalar_store(&builder, is_written, node_operand(graph, *access, PREDICATE), always);
  }
  if (!keeper->ways_out.count)
    FOR_EACH (exit, keeper->loop->exits)
      PUSH(graph->arena, &keeper->ways_out, split_edge(graph, *exit));
  FOR_EACH (block, keeper->ways_out) {
    builder.block = *block;
    NodeId predicate = build_scalar_load(&builder, is_written);
    build_store(&builder, model.attribute, predicate, model.operands[INDEX],
                build_scalar_load(&builder, word));
  }
}

static bool keep_words_of_loop(Keeper *keeper, Arena *arena) {
  Graph *graph = keeper->graph;
  NodeVector *accesses = loop_accesses(arena, &keeper->forest, keeper->loop);
  bool changed = false;
  for (MemoryId memory = 0, count = graph->memories.count; memory < count; memory++) {
    if (graph_memory(graph, memory)->length <= 1 ||
        !memory_allows_rewriting(graph_memory(graph, memory)) ||
        accesses[memory].count > MOST_ACCESSES)
      continue;
    FOR_EACH (access, accesses[memory])
      if (node_opcode(graph, *access) == OP_STORE &&
          graph_node(graph, *access)->attribute == memory &&
          stands_alone(keeper, *access, accesses[memory])) {
        keep_word(keeper, *access, accesses[memory]);
        changed = true;
      }
  }
  return changed;
}

// Only innermost loops gain enough to pay for the register.
bool keep_words_in_registers(Optimizer *optimizer) {
  Keeper keeper = {.graph = optimizer->graph,
                   .forest = loops_find(optimizer->scratch, optimizer->graph)};
  keeper.linearity = linearity_begin(optimizer->scratch, &keeper.forest);
  bool changed = false;
  FOR_EACH (loop, keeper.forest.loops) {
    keeper.loop = *loop;
    keeper.ways_out = (BlockVector){0};
    bool returns = false;
    FOR_EACH (exit, (*loop)->exits)
      returns |= node_opcode(keeper.graph, *exit) == OP_RETURN;
    // A final loop may hand a word to another task before it ends.
    bool is_final = loop_wishes(loop_facts(keeper.graph, *loop))->is_final;
    if (loop_is_single(*loop) && !returns && !is_final && loop_has_preheader(&keeper.forest, *loop))
      changed |= keep_words_of_loop(&keeper, optimizer->scratch);
  }
  return changed;
}
