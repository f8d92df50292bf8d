// Each check returns what is wrong, or NULL.
#include "ir/verifier.h"

#include "ir/dominators.h"
#include "ir/routine.h"

typedef struct {
  const Graph *graph;
  Dominators dominators;
  uint32_t *place; // of each node in its block's lists, from 1; zero if it is in none
} Verifier;

static const char *require(bool condition, const char *fault) { return condition ? NULL : fault; }

static bool is_node(const Graph *graph, NodeId id) {
  return id != NO_NODE && id < graph->nodes.count;
}

static const Argument *find_argument(const Graph *graph, uint32_t index) {
  const Interface *interface = graph->interface;
  return interface && index < interface->arguments.count ? &interface->arguments.items[index]
                                                         : NULL;
}

static uint32_t operand_width(const Graph *graph, const Node *node, uint32_t index) {
  return node_width(graph, node->operands[index]);
}

static bool has_right_widths(const Graph *graph, const Node *node) {
  uint32_t width = node->width, left = operand_width(graph, node, 0);
  uint32_t right = operand_width(graph, node, node->operand_count - 1);
  if (opcode_traits[node->opcode].kind == KIND_COMPARISON)
    return width == 1 && left == right;
  if (opcode_is_multiply(node->opcode))
    return left <= width && right <= width;
  if (opcode_is_shift(node->opcode) || node->opcode == OP_AFTER)
    return left == width;
  switch (node->opcode) {
  case OP_SLICE:
    return (uint64_t)node->attribute + width <= left;
  case OP_CONCAT:
  case OP_LONG_DIVIDE:
    return left + right == width;
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
    return left <= width;
  case OP_SELECT:
    return left == 1 && operand_width(graph, node, 1) == width && right == width;
  default:
    return left == width && right == width;
  }
}

static const char *check_access(const Graph *graph, const Node *node) {
  if (node->attribute >= graph->memories.count)
    return "the memory does not exist";
  const Memory *memory = graph_memory(graph, node->attribute);
  if (node->opcode == OP_STORE && memory->is_read_only)
    return "a store to read-only memory";
  uint32_t width = node->opcode == OP_LOAD ? node->width : operand_width(graph, node, STORED_VALUE);
  return require(width == memory->width, "the word is not as wide as the memory");
}

static const char *check_port(const Graph *graph, const Node *node) {
  const Argument *argument = find_argument(graph, node->attribute);
  if (!argument || argument->kind > ARGUMENT_POINTER)
    return "there is no such scalar argument";
  if (node->opcode == OP_OUTPUT && !argument->is_written)
    return "an output to an argument that is not written";
  uint32_t width =
      node->opcode == OP_INPUT ? node->width : operand_width(graph, node, OUTPUT_VALUE);
  return require(width == argument->type.width, "the value is not as wide as the argument");
}

static const char *check_exit(const Graph *graph, const Node *node) {
  bool is_return = node->opcode == OP_RETURN;
  NodeVector parameters = graph_block(graph, is_return ? ENTRY_BLOCK : node->attribute)->parameters;
  uint32_t result_width = is_return && graph->interface ? graph->interface->result.width : 0;
  if (node->operand_count != FIRST_ARGUMENT + parameters.count + (result_width != 0))
    return "the exit has the wrong number of arguments";
  for (uint32_t i = 0; i < parameters.count; i++)
    if (operand_width(graph, node, FIRST_ARGUMENT + i) != node_width(graph, parameters.items[i]))
      return "an argument is not as wide as its parameter";
  return require(!result_width ||
                     operand_width(graph, node, node->operand_count - 1) == result_width,
                 "the result has the wrong width");
}

static const char *check_application(const Graph *graph, const Node *node) {
  if (node->attribute >= graph->routines.count)
    return "the routine does not exist";
  const Interface *interface = graph->routines.items[node->attribute]->interface;
  bool fits =
      node->width == interface->result.width && node->operand_count == interface->arguments.count;
  for (uint32_t i = 0; fits && i < node->operand_count; i++)
    fits = operand_width(graph, node, i) == interface->arguments.items[i].type.width;
  return require(fits, "the operands or the result do not suit the routine");
}

static const char *check_parameter(const Graph *graph, const Node *node) {
  if (node->block != ENTRY_BLOCK)
    return require(!node->operand_count, "only the entry block's parameters have reset values");
  return require(node->operand_count == 1 && node_is_constant(graph, node->operands[0]) &&
                     operand_width(graph, node, 0) == node->width,
                 "the state has no constant reset value of its width");
}

static const char *check_operand(const Verifier *verifier, NodeId user, NodeId operand) {
  const Graph *graph = verifier->graph;
  if (!is_node(graph, operand) || !node_width(graph, operand))
    return "an operand is no value";
  BlockId home = graph_node(graph, operand)->block, block = graph_node(graph, user)->block;
  if (home == NO_BLOCK)
    return require(node_is_floating(graph, operand), "an operand was swept away");
  if (!verifier->place[operand])
    return "an operand is in no block's list";
  return require(home == block ? verifier->place[operand] < verifier->place[user]
                               : dominates(&verifier->dominators, home, block),
                 "a use is not dominated by its definition");
}

static const char *check_meaning(const Graph *graph, const Node *node) {
  switch (node->opcode) {
  case OP_CONSTANT:
    return require(node->words != NULL, "the constant has no value");
  case OP_SIGNAL:
    return require(!graph->interface, "a signal outside a netlist");
  case OP_PARAMETER:
    return check_parameter(graph, node);
  case OP_INPUT:
  case OP_OUTPUT:
    return check_port(graph, node);
  case OP_APPLY:
    return check_application(graph, node);
  case OP_FAIL:
    return require(graph->interface && graph->interface->may_fail, "the function may not fail");
  case OP_LOAD:
  case OP_STORE:
    return check_access(graph, node);
  case OP_JUMP:
  case OP_RETURN:
    return check_exit(graph, node);
  default:
    return require(has_right_widths(graph, node), "the widths do not suit the operation");
  }
}

static const char *check_node(const Verifier *verifier, NodeId id) {
  const Graph *graph = verifier->graph;
  const Node *node = graph_node(graph, id);
  const OpcodeTraits *traits = &opcode_traits[node->opcode];
  bool has_predicate = traits->kind == KIND_EFFECT || traits->kind == KIND_EXIT;
  bool has_result = !has_predicate || node->opcode == OP_LOAD;
  if (has_result != (node->width != 0) || node->width > MAXIMUM_WIDTH)
    return "the width is out of range";
  if (traits->operand_count != ANY_OPERAND_COUNT &&
      node->operand_count != (uint32_t)traits->operand_count)
    return "the number of operands is wrong";
  for (uint32_t i = 0; i < node->operand_count; i++) {
    const char *fault = check_operand(verifier, id, node->operands[i]);
    if (fault)
      return fault;
  }
  if (has_predicate && (!node->operand_count || operand_width(graph, node, PREDICATE) != 1))
    return "there is no one-bit predicate";
  return check_meaning(graph, node);
}

static const char *check_memory(const Graph *graph, const Memory *memory) {
  if (!memory->width || memory->width > MAXIMUM_WIDTH)
    return "a memory's width is out of range";
  if (memory->kind != MEMORY_ARGUMENT)
    return NULL;
  const Argument *argument = find_argument(graph, memory->argument);
  return require(argument && argument->kind != ARGUMENT_SCALAR &&
                     memory->width ==
                         (memory->channel == CHANNEL_REQUESTS ? INDEX_WIDTH : argument->type.width),
                 "a memory does not match its argument");
}

static const char *check_routine(const Graph *routine) {
  const Interface *interface = routine->interface;
  const Block *block = graph_block(routine, ENTRY_BLOCK);
  if (!interface || !interface->result.width || !interface->arguments.count ||
      interface->arguments.count > MOST_ROUTINE_ARGUMENTS)
    return "a routine needs a result and one to three arguments";
  bool is_pure = routine->blocks.count == 1 && !block->parameters.count && block->exits.count == 1;
  FOR_EACH (memory, routine->memories)
    is_pure &= memory->kind == MEMORY_STATIC && memory->is_read_only && !memory->is_volatile;
  FOR_EACH (node, block->nodes) {
    Opcode opcode = node_opcode(routine, *node);
    is_pure &= node_width(routine, *node) && opcode != OP_APPLY && !opcode_is_divide(opcode);
  }
  return require(is_pure, "a routine must be one block of logic, products and constant tables");
}

// The one of its block's lists that a node belongs in, if any.
static const NodeVector *proper_list(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->block >= graph->blocks.count)
    return NULL;
  const Block *block = graph_block(graph, node->block);
  if (node_kind(graph, id) == KIND_LEAF)
    return node->opcode == OP_PARAMETER ? &block->parameters : NULL;
  return node_kind(graph, id) == KIND_EXIT ? &block->exits : &block->nodes;
}

// Fills in `place`, and makes sure that the edges can be followed.
static GraphFault check_lists(Verifier *verifier, BlockId id) {
  const Graph *graph = verifier->graph;
  const Block *block = graph_block(graph, id);
  const NodeVector *lists[] = {&block->parameters, &block->nodes, &block->exits};
  uint32_t place = 0;
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    FOR_EACH (node, *lists[i]) {
      if (!is_node(graph, *node))
        return (GraphFault){"the block lists a node that does not exist", id, NO_NODE};
      if (verifier->place[*node] || proper_list(graph, *node) != lists[i])
        return (GraphFault){"the node is listed twice or in the wrong place", id, *node};
      verifier->place[*node] = ++place;
      BlockId target = graph_node(graph, *node)->attribute;
      if (node_opcode(graph, *node) == OP_JUMP &&
          (target == ENTRY_BLOCK || target >= graph->blocks.count))
        return (GraphFault){"a jump to the entry or to no block", id, *node};
    }
  }
  return (GraphFault){0};
}

static GraphFault find_fault(Arena *arena, const Graph *graph) {
  Verifier verifier = {.graph = graph, .place = NEW_ARRAY(arena, uint32_t, graph->nodes.count)};
  FOR_EACH (routine, graph->routines)
    if (check_routine(*routine))
      return (GraphFault){check_routine(*routine), NO_BLOCK, NO_NODE};
  FOR_EACH (memory, graph->memories)
    if (check_memory(graph, memory))
      return (GraphFault){check_memory(graph, memory), NO_BLOCK, NO_NODE};
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    GraphFault fault = check_lists(&verifier, block);
    if (fault.message)
      return fault;
  }
  verifier.dominators = dominators_find(arena, graph);
  FOR_EACH (block, verifier.dominators.order)
    if (graph->interface && !graph_block(graph, *block)->exits.count)
      return (GraphFault){"the block has no exit", *block, NO_NODE};
  for (NodeId id = 1; id < graph->nodes.count; id++) {
    const Node *node = graph_node(graph, id);
    bool counts =
        node->block == NO_BLOCK
            ? node_is_floating(graph, id) // the rest was swept away
            : verifier.place[id] && verifier.dominators.position[node->block] != UINT32_MAX;
    const char *fault = counts ? check_node(&verifier, id) : NULL;
    if (fault)
      return (GraphFault){fault, node->block, id};
  }
  return (GraphFault){0};
}

GraphFault graph_find_fault(const Graph *graph) {
  Arena *arena = arena_create();
  GraphFault fault = find_fault(arena, graph);
  arena_destroy(arena);
  return fault;
}

void graph_verify(const Graph *graph, const char *stage) {
  GraphFault fault = graph_find_fault(graph);
  if (!fault.message)
    return;
  if (fault.node)
    fail_internal("after %s: node %%%u (%s, from line %u): %s", stage, fault.node,
                  opcode_traits[node_opcode(graph, fault.node)].text,
                  graph_node(graph, fault.node)->location.line, fault.message);
  if (fault.block != NO_BLOCK)
    fail_internal("after %s: block ^%u: %s", stage, fault.block, fault.message);
  fail_internal("after %s: %s", stage, fault.message);
}
