// Run-time forwarding. A loop remembers the stores of its last few iterations, and a load takes its
// word from there if the addresses agree. It then need not wait for those stores to reach the RAM.
#include "analysis/dependence.h"
#include "analysis/loop_accesses.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum { MOST_COMPARISONS = 32 };

typedef struct {
  NodeId store;
  uint32_t age;                      // in iterations
  NodeId operands[STORED_VALUE + 1]; // as they were then
} Memo;

typedef VECTOR(Memo) MemoVector;

// The oldest first.
static MemoVector remember_stores(Builder *builder, const Loop *loop, NodeVector accesses,
                                  uint32_t depth) {
  Graph *graph = builder->graph;
  MemoVector memos = {0};
  for (uint32_t age = depth; age; age--)
    FOR_EACH (access, accesses) {
      if (node_opcode(graph, *access) != OP_STORE)
        continue;
      PUSH(graph->arena, &memos, (Memo){.store = *access, .age = age});
    }
  uint32_t store_count = memos.count / depth;
  FOR_EACH_REVERSE (memo, memos)
    for (uint32_t index = PREDICATE; index <= STORED_VALUE; index++)
      memo->operands[index] =
          delay_by_iteration(builder, loop,
                             memo->age == 1 ? node_operand(graph, memo->store, index)
                                            : memo[store_count].operands[index],
                             NULL);
  return memos;
}

// A store of the same iteration would be newer than any that is remembered.
static bool follows_store(const Graph *graph, NodeVector accesses, const NodeId *load) {
  for (const NodeId *earlier = accesses.items; earlier < load; earlier++)
    if (node_opcode(graph, *earlier) == OP_STORE && accesses_may_meet(graph, *earlier, *load))
      return true;
  return false;
}

static void forward_to(Optimizer *optimizer, Builder *builder, NodeId id, MemoVector memos) {
  Graph *graph = builder->graph;
  Node load = *graph_node(graph, id);
  builder->location = load.location;
  // The old node becomes the choice, so that it keeps its users, and the load keeps its place.
  NodeId moved = graph_add_node(graph, &load), word = moved;
  NodeVector *nodes = &graph_block(graph, load.block)->nodes;
  nodes->count--;
  FOR_EACH (node, *nodes)
    *node = *node == id ? moved : *node;
  FOR_EACH (memo, memos) {
    uint32_t distance = access_distance(graph, memo->store, moved);
    if (!distance || distance > memo->age)
      continue;
    NodeId is_same = build_binary(builder, OP_EQUAL, memo->operands[INDEX], load.operands[INDEX]);
    word = build_select(builder, build_and(builder, memo->operands[PREDICATE], is_same),
                        memo->operands[STORED_VALUE], word);
  }
  subscript_note_forwarding(optimizer->arena, graph, moved, memos.items[0].age);
  graph_replace(graph, id, word);
}

static bool forward_in_memory(Optimizer *optimizer, const Loop *loop, NodeVector accesses,
                              uint32_t depth) {
  Graph *graph = optimizer->graph;
  uint32_t stores = 0;
  NodeVector loads = {0};
  FOR_EACH (access, accesses)
    if (node_opcode(graph, *access) == OP_STORE)
      stores++;
    else if (!follows_store(graph, accesses, access))
      PUSH(optimizer->scratch, &loads, *access);
  if (!stores || !loads.count || stores * loads.count * depth > MOST_COMPARISONS ||
      node_is_volatile(graph, accesses.items[0]))
    return false;
  Builder builder = {graph, loop->header, graph_node(graph, loads.items[0])->location};
  MemoVector memos = remember_stores(&builder, loop, accesses, depth);
  FOR_EACH (load, loads)
    forward_to(optimizer, &builder, *load, memos);
  return true;
}

bool forward_stores(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  bool changed = false;
  FOR_EACH (loop, forest.loops) {
    uint32_t depth = plan_for_loop(optimizer->plan, loop_facts(graph, *loop)->identity).forwarding;
    if (!depth || !loop_is_single(*loop))
      continue;
    const NodeVector *accesses = loop_accesses(optimizer->scratch, &forest, *loop);
    for (MemoryId memory = 0; memory < graph->memories.count; memory++)
      changed |= forward_in_memory(optimizer, *loop, accesses[memory], depth);
  }
  return changed;
}
