#include "ir/graph.h"

#include "support/number.h"

#include <string.h>

Graph *graph_create_in(Arena *arena, const Interface *interface, bool is_verbatim) {
  Graph *graph = NEW(arena, Graph);
  *graph = (Graph){.arena = arena, .interface = interface, .is_verbatim = is_verbatim};
  // NO_NODE is a leaf of no width, so that asking after it is harmless.
  PUSH(arena, &graph->nodes, (Node){.opcode = OP_PARAMETER, .block = NO_BLOCK});
  graph_add_block(graph, interface ? interface->location : NOWHERE);
  return graph;
}

Graph *graph_create(const Interface *interface, bool is_verbatim) {
  return graph_create_in(arena_create(), interface, is_verbatim);
}

void graph_destroy(Graph *graph) { arena_destroy(graph->arena); }

BlockId graph_add_block(Graph *graph, Location location) {
  PUSH(graph->arena, &graph->blocks, (Block){.location = location});
  return graph->blocks.count - 1;
}

MemoryId graph_add_memory(Graph *graph, Memory memory) {
  PUSH(graph->arena, &graph->memories, memory);
  return graph->memories.count - 1;
}

static NodeVector *list_for(Block *block, Opcode opcode) {
  if (opcode == OP_PARAMETER)
    return &block->parameters;
  return opcode_traits[opcode].kind == KIND_EXIT ? &block->exits : &block->nodes;
}

NodeId graph_add_node(Graph *graph, const Node *node) {
  Node copy = *node;
  copy.first_offspring = copy.next_sibling = NO_NODE;
  copy.operands = arena_copy(graph->arena, node->operands, node->operand_count, sizeof(NodeId));
  if (copy.opcode == OP_CONSTANT)
    copy.words =
        arena_copy(graph->arena, node->words, words_for_width(node->width), sizeof(uint64_t));
  NodeId id = graph->nodes.count;
  PUSH(graph->arena, &graph->nodes, copy);
  if (copy.block != NO_BLOCK)
    PUSH(graph->arena, list_for(graph_block(graph, copy.block), copy.opcode), id);
  return id;
}

Bits constant_bits(const Graph *graph, NodeId id) {
  return bits_from_words(node_width(graph, id), graph_node(graph, id)->words);
}

bool node_as_unsigned(const Graph *graph, NodeId id, uint64_t *value) {
  const Node *node = graph_node(graph, id);
  if (node->opcode != OP_CONSTANT)
    return false;
  for (uint32_t index = 1; index < words_for_width(node->width); index++)
    if (node->words[index])
      return false;
  *value = node->words[0];
  return true;
}

bool node_is_value(const Graph *graph, NodeId id, uint64_t value) {
  uint64_t actual;
  return node_as_unsigned(graph, id, &actual) && actual == value;
}

bool node_is_all_ones(const Graph *graph, NodeId id) {
  if (node_width(graph, id) <= 64)
    return node_is_value(graph, id, low_mask(node_width(graph, id)));
  return node_is_constant(graph, id) && bits_is_zero(bits_not(constant_bits(graph, id)));
}

void graph_name_node(Graph *graph, NodeId id, const char *name) {
  Node *node = graph_node(graph, id);
  if (!node->name && node->block != NO_BLOCK)
    node->name = name;
}

void graph_replace(Graph *graph, NodeId old, NodeId replacement) {
  replacement = graph_resolve(graph, replacement);
  ASSERT(node_width(graph, old) == node_width(graph, replacement));
  if (old != replacement)
    graph_node(graph, old)->replacement = replacement;
}

NodeId graph_resolve(const Graph *graph, NodeId id) {
  NodeId last = id;
  while (graph_node(graph, last)->replacement)
    last = graph_node(graph, last)->replacement;
  while (id != last) { // shortening the chain keeps long ones from costing their length each time
    NodeId next = graph_node(graph, id)->replacement;
    graph_node(graph, id)->replacement = last;
    id = next;
  }
  return last;
}

void graph_add_argument(Graph *graph, NodeId exit, NodeId value) {
  Node *node = graph_node(graph, exit);
  NodeId *operands = NEW_ARRAY(graph->arena, NodeId, node->operand_count + 1);
  memcpy(operands, node->operands, node->operand_count * sizeof *operands);
  uint32_t position = node->operand_count++;
  if (node->opcode == OP_RETURN && graph->interface->result.width) {
    operands[position] = operands[position - 1];
    position--;
  }
  operands[position] = value;
  node->operands = operands;
}

bool node_is_volatile(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_OUTPUT)
    return graph->interface->arguments.items[node->attribute].is_volatile;
  return node_is_access(graph, id) &&
         !memory_allows_rewriting(graph_memory(graph, node->attribute));
}

Bits memory_initial_word(const Memory *memory, uint64_t index) {
  if (!memory->contents)
    return bits_from_unsigned(memory->width, 0);
  return bits_from_words(memory->width, memory->contents + index * words_for_width(memory->width));
}

uint32_t memory_read_latency(const Graph *graph, MemoryId id) {
  const Memory *memory = graph_memory(graph, id);
  return memory->kind == MEMORY_ARGUMENT
             ? argument_read_latency(&graph->interface->arguments.items[memory->argument])
             : 1;
}
