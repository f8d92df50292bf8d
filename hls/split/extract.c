// A slice still has the memories and the arguments of the whole program. Its task has only those
// that it uses, and an argument for each end of a link.
#include "analysis/loops.h"
#include "split/splitter.h"

typedef struct {
  Splitter *splitter;
  Task task;
  Interface *interface;
  Map arguments; // from those of the top to the task's, counting from 1
  Map memories;  // likewise
} Extractor;

static uint32_t add_argument(Extractor *extractor, Argument argument, Tie tie) {
  Arena *arena = extractor->splitter->arena;
  PUSH(arena, &extractor->interface->arguments, argument);
  PUSH(arena, &extractor->task.ties, tie);
  return extractor->task.ties.count - 1;
}

static uint32_t top_argument(Extractor *extractor, uint32_t index) {
  const Splitter *splitter = extractor->splitter;
  uint32_t *number = map_slot(splitter->scratch, &extractor->arguments, index);
  if (!*number)
    *number = 1 + add_argument(extractor, splitter->graph->interface->arguments.items[index],
                               (Tie){TIE_ARGUMENT, index});
  return *number - 1;
}

static uint32_t link_argument(Extractor *extractor, const Memory *memory, uint32_t index) {
  const Link *link = &extractor->splitter->system->links.items[index];
  bool is_queue = link->kind == LINK_QUEUE, is_shared = !is_queue;
  FOR_EACH (queue, extractor->splitter->queues)
    is_shared |= queue->link == index && queue->is_token;
  return add_argument(extractor,
                      (Argument){.name = link->name,
                                 .kind = is_queue ? ARGUMENT_STREAM : ARGUMENT_ARRAY,
                                 .type = {.width = link->width, .size = (link->width + 7) / 8},
                                 .length = is_queue ? 0 : link->depth,
                                 .is_read = !is_queue || memory->is_read_only,
                                 .is_written = !memory->is_read_only,
                                 .is_volatile = is_queue,
                                 .is_shared = is_shared,
                                 .attachment.has_one_port = !is_queue && !memory->is_read_only,
                                 .location = link->location},
                      (Tie){TIE_LINK, index});
}

static MemoryId own_memory(Extractor *extractor, const Graph *slice, MemoryId old) {
  const Splitter *splitter = extractor->splitter;
  uint32_t *number = map_slot(splitter->scratch, &extractor->memories, old);
  if (*number)
    return *number - 1;
  Memory memory = *graph_memory(slice, old);
  uint32_t link = map_get(&splitter->links, old);
  if (link || memory.kind == MEMORY_ARGUMENT) {
    uint32_t parts = wishes_split(memory.wishes) ? partition_count(memory.wishes->partition) : 1;
    uint32_t first = extractor->task.ties.count;
    for (uint32_t part = 0; part < parts; part++)
      if (link)
        link_argument(extractor, &memory, link - 1 + part);
      else
        top_argument(extractor, memory.argument + part);
    if (!link && splitter->is_read_by_two[old])
      extractor->interface->arguments.items[first].attachment.has_one_port = true;
    memory.kind = MEMORY_ARGUMENT;
    memory.argument = first;
  }
  *number = 1 + graph_add_memory(extractor->task.graph, memory);
  return *number - 1;
}

static void copy_node(Extractor *extractor, const Graph *slice, NodeId id) {
  Arena *arena = extractor->splitter->arena;
  Graph *graph = extractor->task.graph;
  Node node = *graph_node(slice, id);
  node.operands = arena_copy(arena, node.operands, node.operand_count, sizeof(NodeId));
  node.first_offspring = node.next_sibling = NO_NODE;
  if (node.opcode == OP_CONSTANT)
    node.words = arena_copy(arena, node.words, words_for_width(node.width), sizeof *node.words);
  else if (node.opcode == OP_INPUT || (node.opcode == OP_OUTPUT && node.block != NO_BLOCK))
    node.attribute = top_argument(extractor, node.attribute);
  else if (node_is_access(slice, id) && node.block != NO_BLOCK)
    node.attribute = own_memory(extractor, slice, node.attribute);
  else if (node_is_access(slice, id))
    node.opcode = OP_PARAMETER; // it was dropped, and names no memory now
  PUSH(arena, &graph->nodes, node);
  if (node.block != NO_BLOCK && node_is_probe(slice, id) &&
      graph_memory(graph, node.attribute)->kind == MEMORY_ARGUMENT)
    extractor->interface->arguments.items[graph_memory(graph, node.attribute)->argument].is_probed =
        true;
}

static NodeVector copy_list(Arena *arena, NodeVector list) {
  return (NodeVector){arena_copy(arena, list.items, list.count, sizeof(NodeId)), list.count,
                      list.count};
}

// What is left of another task's loop is none. The rest are numbered afresh.
static void copy_blocks(const Splitter *splitter, const Graph *slice, Graph *graph) {
  LoopForest forest = loops_find(splitter->scratch, slice);
  graph->blocks.count = 0;
  for (BlockId id = 0; id < slice->blocks.count; id++) {
    Block block = *graph_block(slice, id);
    block.parameters = copy_list(splitter->arena, block.parameters);
    block.nodes = copy_list(splitter->arena, block.nodes);
    block.exits = copy_list(splitter->arena, block.exits);
    block.loop.identity = 0;
    if (!forest.innermost[id] || forest.innermost[id]->header != id) {
      block.loop = (LoopFacts){0};
      block.name = NULL;
    }
    PUSH(splitter->arena, &graph->blocks, block);
  }
}

Task extract_task(Splitter *splitter, Graph *slice, const char *name, Location location) {
  Arena *arena = splitter->arena;
  Interface *interface = NEW(arena, Interface);
  *interface = (Interface){.name = name,
                           .result = slice->interface->result,
                           .directives = slice->interface->directives,
                           .location = location};
  Graph *graph = graph_create_in(arena, interface, false);
  graph->traffic = slice->traffic;
  Extractor extractor = {splitter, {name, graph, .location = location}, interface, {0}, {0}};
  for (NodeId id = 1; id < slice->nodes.count; id++)
    copy_node(&extractor, slice, id);
  copy_blocks(splitter, slice, graph);
  FOR_EACH (routine, slice->routines)
    PUSH(arena, &graph->routines, *routine);
  interface_name_ports(arena, interface);
  graph_destroy(slice);
  return extractor.task;
}
