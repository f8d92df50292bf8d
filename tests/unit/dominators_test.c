// Dominators of random graphs, irreducible ones too, against their definition.
#include "ir/dominators.h"
#include "support/number.h"

static void add_jump(Graph *graph, BlockId from, BlockId to) {
  graph_add_node(graph, &(Node){.opcode = OP_JUMP, .block = from, .attribute = to});
}

static void reach(const Graph *graph, BlockId block, BlockId avoided, bool *is_reached) {
  if (block == avoided || is_reached[block])
    return;
  is_reached[block] = true;
  FOR_EACH (exit, graph_block(graph, block)->exits)
    reach(graph, graph_node(graph, *exit)->attribute, avoided, is_reached);
}

static void test_random_graph(uint64_t state) {
  Graph *graph = graph_create(NULL, false);
  uint32_t count = 2 + (uint32_t)(random_next(&state) % 30);
  while (graph->blocks.count < count)
    graph_add_block(graph, NOWHERE);
  for (BlockId block = 0; block < count; block++)
    for (uint64_t exits = 1 + (random_next(&state) % 2); exits; exits--)
      add_jump(graph, block, 1 + (uint32_t)(random_next(&state) % (count - 1)));
  Dominators tree = dominators_find(graph->arena, graph);
  bool *is_reachable = NEW_ARRAY(graph->arena, bool, count);
  reach(graph, ENTRY_BLOCK, NO_BLOCK, is_reachable);
  for (BlockId above = 0; above < count; above++) {
    ASSERT(is_reachable[above] == (tree.position[above] != UINT32_MAX));
    bool *has_other_way = NEW_ARRAY(graph->arena, bool, count);
    reach(graph, ENTRY_BLOCK, above, has_other_way);
    for (BlockId below = 0; below < count; below++) {
      bool wanted = is_reachable[below] && !has_other_way[below];
      ASSERT(dominates(&tree, above, below) == wanted);
      ASSERT(!wanted || above == below || tree.position[above] < tree.position[below]);
    }
  }
  graph_destroy(graph);
}

// Too long for recursion or for quadratic time: every block also jumps to the second and the last.
static void test_long_ladder(void) {
  enum { COUNT = 200000 };
  Graph *graph = graph_create(NULL, false);
  for (BlockId block = 0; block + 1 < COUNT; block++) {
    add_jump(graph, block, 1);
    add_jump(graph, block, COUNT - 1);
    add_jump(graph, block, graph_add_block(graph, NOWHERE));
  }
  Dominators tree = dominators_find(graph->arena, graph);
  ASSERT(tree.parent[COUNT - 1] == ENTRY_BLOCK && tree.parent[COUNT - 2] == COUNT - 3);
  ASSERT(tree.predecessors[1].count == COUNT - 1);
  graph_destroy(graph);
}

int main(void) {
  for (uint64_t seed = 0; seed < 1000; seed++)
    test_random_graph(seed);
  test_long_ladder();
  return 0;
}
