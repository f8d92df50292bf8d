#include "report/graph_listing.h"

#include "ir/dominators.h"
#include "ir/sweep.h"
#include "rtl/generate.h"
#include "support/text.h"

typedef struct {
  Arena *arena;
  const Graph *graph;
  Listing *listing;
  StatementId *statements;
  BlockId *blocks; // where each of the graph's starts in the listing
} Lister;

const char *constant_text(Arena *arena, const Graph *graph, NodeId constant) {
  enum { NARROWEST_SIGNED = 16 };
  Bits value = constant_bits(graph, constant), size = bits_negate(value);
  return value.width >= NARROWEST_SIGNED && bits_is_negative(value) &&
                 bits_is_zero(bits_shift_right(size, value.width / 2, false))
             ? text_format(arena, "-%s", bits_to_text(arena, size, 10))
             : bits_to_text(arena, value, 10);
}

static const char *argument_name(const Lister *lister, NodeId id) {
  const Graph *graph = lister->graph;
  return graph->interface->arguments.items[graph_node(graph, id)->attribute].name;
}

static StatementId value_of(Lister *lister, NodeId id) {
  if (!lister->statements[id])
    lister->statements[id] =
        node_is_constant(lister->graph, id)
            ? listing_add_literal(lister->listing, constant_text(lister->arena, lister->graph, id))
            : listing_add(lister->listing, NO_BLOCK,
                          (Statement){STATEMENT_INPUT, .symbol = argument_name(lister, id)});
  return lister->statements[id];
}

static void take_operands(Lister *lister, Statement *statement, const Node *node, uint32_t first) {
  for (uint32_t index = first; index < node->operand_count; index++)
    PUSH(lister->arena, &statement->operands, value_of(lister, node->operands[index]));
}

static Statement describe_effect(Lister *lister, NodeId id) {
  Arena *arena = lister->arena;
  const Node *node = graph_node(lister->graph, id);
  Statement statement = {STATEMENT_OUTPUT, "ap_error", "fail", .is_void = !node->width};
  if (!node_is_value(lister->graph, node->operands[PREDICATE], 1) && statement.is_void)
    PUSH(arena, &statement.operands, value_of(lister, node->operands[PREDICATE]));
  const char *guard = statement.operands.count ? "if (@) " : "";
  if (node->opcode == OP_OUTPUT) {
    statement.symbol = argument_name(lister, id);
    statement.pattern = lister->graph->interface->is_data_flow_graph ? "@ = @" : "*@ = @";
    PUSH(arena, &statement.operands, listing_object(lister->listing, statement.symbol));
  } else if (node->opcode != OP_FAIL) {
    const char *memory = graph_memory(lister->graph, node->attribute)->name;
    memory = memory ? memory : text_format(arena, "ram%u", node->attribute);
    statement.kind = node->width ? STATEMENT_LOAD : STATEMENT_STORE;
    statement.symbol = text_format(arena, "%s[ ]%s", memory, node->width ? "" : " =");
    statement.pattern = node->width ? "@[@]" : "@[@] = @";
    statement.object = listing_object(lister->listing, memory);
    PUSH(arena, &statement.operands, statement.object);
  }
  statement.pattern = text_format(arena, "%s%s", guard, statement.pattern);
  take_operands(lister, &statement, node, PREDICATE + 1);
  return statement;
}

static Statement describe_wiring(Lister *lister, const Node *node) {
  Arena *arena = lister->arena;
  Statement statement = {STATEMENT_WIRING, "{ }", .pattern = "{@, @}"};
  if (node->opcode == OP_SLICE) {
    statement.symbol =
        node->width == 1
            ? text_format(arena, "[%u]", node->attribute)
            : text_format(arena, "[%u:%u]", node->attribute + node->width - 1, node->attribute);
    statement.pattern = text_format(arena, "@%s", statement.symbol);
  } else if (node_is_value(lister->graph, node->operands[1], 0)) {
    statement.symbol = text_format(arena, "<< %u", node_width(lister->graph, node->operands[1]));
    statement.pattern = text_format(arena, "(@ %s)", statement.symbol);
    PUSH(arena, &statement.operands, value_of(lister, node->operands[0]));
    return statement;
  }
  take_operands(lister, &statement, node, 0);
  return statement;
}

static Statement describe_operation(Lister *lister, const Node *node) {
  Statement statement = {STATEMENT_OPERATION, "!", .pattern = "!@"};
  if (node->opcode == OP_APPLY) {
    statement.symbol = node->routine->interface->name;
    statement.pattern = pattern_of_call(lister->arena, "@", node->operand_count);
    PUSH(lister->arena, &statement.operands, listing_object(lister->listing, statement.symbol));
  } else if (node->opcode != OP_NOT || node->width > 1) {
    statement = statement_of_opcode(lister->arena, node->opcode);
  }
  take_operands(lister, &statement, node, 0);
  if (node->width == 1 && opcode_traits[node->opcode].kind == KIND_LOGIC && !node->name) {
    statement.kind = STATEMENT_WIRING;
    if (node->operand_count > 1)
      statement.pattern = text_format(lister->arena, "(%s)", statement.pattern);
  }
  return statement;
}

// A single bit is a test rather than a narrower number.
static bool is_cast(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_SLICE)
    return !node->attribute && node->width > 1;
  return node_kind(graph, id) == KIND_WIRING && node->opcode != OP_CONCAT;
}

static void list_node(Lister *lister, BlockId block, NodeId id) {
  const Node *node = graph_node(lister->graph, id);
  OpcodeKind kind = node_kind(lister->graph, id);
  if (is_cast(lister->graph, id)) {
    lister->statements[id] = value_of(lister, node->operands[0]);
    return;
  }
  Statement statement = kind == KIND_LEAF     ? (Statement){STATEMENT_PHI, .symbol = "φ"}
                        : kind == KIND_EFFECT ? describe_effect(lister, id)
                        : kind == KIND_WIRING ? describe_wiring(lister, node)
                                              : describe_operation(lister, node);
  statement.variable = statement.is_void || kind == KIND_WIRING ? NULL : node->name;
  statement.node = id;
  statement.location = node->location;
  lister->statements[id] = listing_add(lister->listing, block, statement);
}

static void list_return(Lister *lister, BlockId block, NodeId exit) {
  const Node *node = graph_node(lister->graph, exit);
  bool has_result = lister->graph->interface->result.width;
  Statement statement = {STATEMENT_OUTPUT, "return",     has_result ? "return @" : "return",
                         .is_void = true,  .node = exit, .location = node->location};
  take_operands(lister, &statement, node, node->operand_count - has_result);
  lister->statements[exit] = listing_add(lister->listing, block, statement);
}

// Several exits become a chain of decisions. Each block of it comes right after the one before.
static uint32_t count_parts(const Graph *graph, const Block *block) {
  uint32_t count = block->exits.count > 1 ? block->exits.count - 1 : 1;
  FOR_EACH (exit, block->exits)
    count += block->exits.count > 1 && node_opcode(graph, *exit) == OP_RETURN;
  return count;
}

static BlockId list_destination(Lister *lister, NodeId exit) {
  const Node *node = graph_node(lister->graph, exit);
  if (node->opcode == OP_JUMP)
    return lister->blocks[node->attribute];
  BlockId block = listing_add_block(lister->listing, NULL, node->location);
  list_return(lister, block, exit);
  return block;
}

static void list_exits(Lister *lister, BlockId block, NodeVector exits) {
  Listing *listing = lister->listing;
  if (exits.count == 1 && node_opcode(lister->graph, exits.items[0]) == OP_RETURN)
    list_return(lister, block, exits.items[0]);
  else if (exits.count == 1)
    listing_add_edge(listing, block, list_destination(lister, exits.items[0]), NULL);
  for (uint32_t index = 0; index + 1 < exits.count; index++) {
    NodeId exit = exits.items[index];
    listing->blocks.items[block].condition =
        value_of(lister, node_operand(lister->graph, exit, PREDICATE));
    listing_add_edge(listing, block, list_destination(lister, exit), "true");
    BlockId next =
        index + 2 == exits.count
            ? list_destination(lister, LAST(exits))
            : listing_add_block(listing, NULL, graph_node(lister->graph, exit)->location);
    listing_add_edge(listing, block, next, "false");
    block = next;
  }
}

// State has its reset value first, and then what the call before left.
static void connect_parameters(Lister *lister, const Block *block, NodeVector entries) {
  for (uint32_t position = 0; position < block->parameters.count; position++) {
    NodeId parameter = block->parameters.items[position];
    Statement phi = *listing_statement(lister->listing, lister->statements[parameter]);
    take_operands(lister, &phi, graph_node(lister->graph, parameter), 0);
    FOR_EACH (exit, entries)
      PUSH(lister->arena, &phi.operands,
           value_of(lister, node_operand(lister->graph, *exit, FIRST_ARGUMENT + position)));
    phi.pattern = pattern_of_call(lister->arena, "φ", phi.operands.count);
    *listing_statement(lister->listing, lister->statements[parameter]) = phi;
  }
}

static void list_block(Lister *lister, BlockId id) {
  const Block *block = graph_block(lister->graph, id);
  BlockId listed = listing_add_block(lister->listing, block_label(lister->arena, lister->graph, id),
                                     block->location);
  FOR_EACH (parameter, block->parameters)
    list_node(lister, listed, *parameter);
  FOR_EACH (node, block->nodes)
    list_node(lister, listed, *node);
  FOR_EACH (exit, block->exits)
    value_of(lister, node_operand(lister->graph, *exit, PREDICATE));
  list_exits(lister, listed, block->exits);
}

GraphListing list_graph(Arena *arena, const Graph *graph) {
  GraphListing result = {listing_create(arena, graph->interface->module),
                         NEW_ARRAY(arena, StatementId, graph->nodes.count)};
  Lister lister = {arena, graph, &result.listing, result.statements,
                   NEW_ARRAY(arena, BlockId, graph->blocks.count)};
  RESERVE(arena, &result.listing.statements, graph->nodes.count + 1);
  BlockVector order = graph_reverse_postorder(arena, graph);
  uint32_t count = 0;
  FOR_EACH (block, order) {
    lister.blocks[*block] = count;
    count += count_parts(graph, graph_block(graph, *block));
  }
  FOR_EACH (block, order)
    list_block(&lister, *block);
  const NodeVector *incoming = graph_incoming_exits(arena, graph);
  FOR_EACH (block, order)
    connect_parameters(&lister, graph_block(graph, *block), incoming[*block]);
  listing_name_values(&result.listing);
  return result;
}
