#include "systolic/nest.h"

#include "systolic/effort.h"
#include "systolic/nest_analysis.h"
#include "systolic/nest_control.h"

enum { DEEPEST_LOOPS = 8, MOST_ACCESSES = 200 };

static void check_memory(const Graph *graph, const Memory *memory) {
  const char *fault = NULL;
  if (memory->channel)
    fault = "is a stream or behind a bus";
  else if (memory->is_volatile)
    fault = "is volatile";
  else if (memory->kind == MEMORY_STATIC && !memory->is_read_only)
    fault = "keeps its value from call to call";
  else if (!memory->length)
    fault = "has no declared length";
  else if (memory->kind == MEMORY_ARGUMENT && wishes_split(memory->wishes))
    fault = "is partitioned";
  else if (memory->kind == MEMORY_ARGUMENT &&
           memory->width != graph->interface->arguments.items[memory->argument].type.width)
    fault = "is not accessed by whole elements";
  if (fault)
    fail_at(memory->location, "'%s' %s" NEST_HINT, memory->name, fault);
}

static void check_effects(const Graph *graph) {
  uint32_t accesses = 0;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes) {
      const Node *node = graph_node(graph, *id);
      Location location = node->location.line ? node->location : graph->interface->location;
      if (node->opcode == OP_FAIL)
        fail_at(location, "recursion and the heap have no recurrence equations" NEST_HINT);
      if (!node_is_access(graph, *id))
        continue;
      check_memory(graph, graph_memory(graph, node->attribute));
      if (++accesses > MOST_ACCESSES)
        fail_at(location, "the function has more than %d loads and stores" NEST_HINT,
                MOST_ACCESSES);
    }
}

static void check_loops(const LoopForest *forest) {
  if (!forest->is_reducible)
    fail_at(forest->graph->interface->location, "a goto jumps into a loop" NEST_HINT);
  FOR_EACH (loop, forest->loops)
    if ((*loop)->depth > DEEPEST_LOOPS)
      fail_at(graph_block(forest->graph, (*loop)->header)->location,
              "loops are nested more than %d deep" NEST_HINT, DEEPEST_LOOPS);
}

// Where data decides on a store, it will write either its value or the word that was there.
static NodeId merge_with_old_word(Graph *graph, NodeId store) {
  Node node = *graph_node(graph, store);
  NodeId *operands = arena_copy(graph->arena, node.operands, 3, sizeof(NodeId));
  node.width = node_width(graph, operands[STORED_VALUE]);
  Node old = node;
  old.opcode = OP_LOAD;
  old.operand_count = 2;
  node.opcode = OP_SELECT;
  node.attribute = 0;
  node.operands = operands;
  operands[1] = operands[STORED_VALUE];
  operands[2] = graph_add_node(graph, &old);
  return graph_add_node(graph, &node);
}

static void order_effects(Nests *nests) {
  Graph *graph = nests->graph;
  uint32_t next = 0;
  FOR_EACH (block, nests->forest.dominators.order) {
    nests->orders[*block] = next++;
    FOR_EACH (id, graph_block(graph, *block)->nodes) {
      if (node_opcode(graph, *id) == OP_STORE) {
        PUSH(nests->arena, &nests->stores, *id);
        NodeId merged = nests->facts[*id].merged = merge_with_old_word(graph, *id);
        nests->facts[node_operand(graph, merged, 2)].order = next++;
      }
      nests->facts[*id].order = next++;
    }
  }
}

static void free_analysis(Nests *nests) {
  for (BlockId block = 0; block < nests->graph->blocks.count; block++)
    isl_set_free(nests->domains[block]);
  for (NodeId id = 0; id < nests->graph->nodes.count; id++) {
    NodeFacts *facts = &nests->facts[id];
    isl_pw_aff_free(facts->value);
    isl_set_free(facts->when);
    isl_map_free(facts->elements);
    FOR_EACH (origin, facts->origins)
      isl_map_free(origin->map);
  }
  graph_destroy(nests->graph);
  arena_destroy(nests->arena);
}

System *system_from_nests(Arena *arena, const Graph *graph) {
  if (graph->interface->is_data_flow_graph || graph_block(graph, ENTRY_BLOCK)->parameters.count)
    fail_at(graph->interface->location,
            "a data-flow graph, or a design with state, has no loop nests" NEST_HINT);
  check_effects(graph);
  effort_begin(EFFORT_NESTS, graph->interface->location);
  Nests nests = {.arena = arena_create(), .isl = effort_context()};
  nests.graph = with_plain_control(nests.arena, graph);
  nests.forest = loops_find(nests.arena, nests.graph);
  check_loops(&nests.forest);
  nests.domains = NEW_ARRAY(nests.arena, isl_set *, nests.graph->blocks.count);
  nests.orders = NEW_ARRAY(nests.arena, uint32_t, nests.graph->blocks.count);
  // With room for two more nodes for each store.
  nests.facts = NEW_ARRAY(nests.arena, NodeFacts, 3 * (size_t)nests.graph->nodes.count);
  order_effects(&nests);
  find_domains(&nests);
  find_elements(&nests);
  System *system = write_equations(arena, &nests);
  free_analysis(&nests);
  return system;
}
