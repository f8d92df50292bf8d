// A breadth-first walk, in which the slice is its own queue.
#include "ir/slice.h"

#include "ir/printer.h"
#include "ir/sweep.h"
#include "support/number.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHOWN_LINE = 100 };

typedef struct {
  Arena *arena;
  const Graph *graph;
  NodeVector slice;
  bool *is_taken;
  uint32_t *position;  // of each parameter in its block
  NodeVector *entries; // the exits that lead to each block
  NodeVector *stores;  // to each memory, until they are taken
} Slicer;

static void index_graph(Slicer *slicer) {
  const Graph *graph = slicer->graph;
  FOR_EACH (block, graph->blocks) {

    FOR_EACH (id, block->nodes)
      if (node_opcode(graph, *id) == OP_STORE)
        PUSH(slicer->arena, &slicer->stores[graph_node(graph, *id)->attribute], *id);
    FOR_EACH (id, block->exits) {
      const Node *exit = graph_node(graph, *id);
      PUSH(slicer->arena, &slicer->entries[exit->opcode == OP_JUMP ? exit->attribute : ENTRY_BLOCK],
           *id);
    }
  }
}

static void take(Slicer *slicer, NodeId id) {
  if (slicer->is_taken[id] || node_is_constant(slicer->graph, id))
    return;
  slicer->is_taken[id] = true;
  PUSH(slicer->arena, &slicer->slice, id);
}

static void take_sources(Slicer *slicer, NodeId id) {
  const Graph *graph = slicer->graph;
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_PARAMETER) {
    FOR_EACH (exit, slicer->entries[node->block]) {
      take(slicer, node_operand(graph, *exit, FIRST_ARGUMENT + slicer->position[id]));
      take(slicer, node_operand(graph, *exit, PREDICATE));
    }
  } else if (node->opcode == OP_RETURN) { // the state that it hands on does not feed the result
    take(slicer, node->operands[node->operand_count - 1]);
    take(slicer, node->operands[PREDICATE]);
  } else {
    for (uint32_t i = node->operand_count; i-- > 0;) // a stored value before its address
      take(slicer, node->operands[i]);
  }
  while (node->opcode == OP_LOAD && slicer->stores[node->attribute].count)
    take(slicer, POP(&slicer->stores[node->attribute]));
}

NodeVector slice_backward(Arena *arena, const Graph *graph, NodeId root) {
  Slicer slicer = {.arena = arena,
                   .graph = graph,
                   .is_taken = NEW_ARRAY(arena, bool, graph->nodes.count),
                   .position = graph_parameter_positions(arena, graph),
                   .entries = NEW_ARRAY(arena, NodeVector, graph->blocks.count),
                   .stores = NEW_ARRAY(arena, NodeVector, graph->memories.count)};
  index_graph(&slicer);
  take(&slicer, root);
  for (uint32_t next = 0; next < slicer.slice.count; next++)
    take_sources(&slicer, slicer.slice.items[next]);
  return slicer.slice;
}

static Location place_of(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  return node->opcode == OP_INPUT ? graph->interface->arguments.items[node->attribute].location
                                  : node->location;
}

static bool share_line(Location left, Location right) {
  return left.line == right.line && (!left.line || strcmp(left.file, right.file) == 0);
}

static void print_source_line(FILE *stream, Location location) {
  if (!location.line) {
    fputs("(no line)\n", stream);
    return;
  }
  char *line = location_read_line(location);
  const char *text = line ? line + strspn(line, " \t") : "";
  fprintf(stream, "%s:%u: %.*s\n", location.file, location.line,
          (int)MIN(strcspn(text, "\r\n"), LONGEST_SHOWN_LINE), text);
  free(line);
}

void slice_print(FILE *stream, const Graph *graph, NodeVector slice, uint32_t limit) {
  Arena *arena = arena_create();
  uint32_t count = MIN(slice.count, limit);
  bool *is_shown = NEW_ARRAY(arena, bool, count);
  for (uint32_t first = 0; first < count; first++) {
    Location location = place_of(graph, slice.items[first]);
    if (is_shown[first])
      continue;
    print_source_line(stream, location);
    for (uint32_t i = first; i < count; i++)
      if (share_line(location, place_of(graph, slice.items[i]))) {
        is_shown[i] = true;
        fputs(node_is_floating(graph, slice.items[i]) ? "    " : "  ", stream);
        graph_print_node(stream, graph, slice.items[i]);
      }
  }
  if (count < slice.count)
    fprintf(stream, "and %u more\n", slice.count - count);
  arena_destroy(arena);
}
