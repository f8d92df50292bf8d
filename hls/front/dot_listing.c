// A data-flow graph as it was written: a statement for each node, and one for each delayed edge.
#include "front/dot_graph.h"

#include "support/text.h"

typedef struct {
  Listing listing;
  const DotGraph *dot;
  StatementId *statements; // of each node
} Lister;

static Statement describe_node(Arena *arena, const DotNode *node) {
  const DotLabel *label = node->label;
  switch (label->form) {
  case FORM_INPUT:
    return (Statement){STATEMENT_INPUT, .symbol = node->name};
  case FORM_CONSTANT:
    return (Statement){STATEMENT_LITERAL, .symbol = text_format(arena, "%s", node->value)};
  case FORM_OUTPUT:
    return (Statement){STATEMENT_OUTPUT, node->name, .pattern = "@"};
  case FORM_NEGATION:
    return (Statement){STATEMENT_OPERATION, "-", .pattern = "-@"};
  case FORM_REVERSED_COMPARISON:
    return label->opcode == OP_LESS ? (Statement){STATEMENT_OPERATION, ">", .pattern = "@ > @"}
                                    : (Statement){STATEMENT_OPERATION, ">=", .pattern = "@ >= @"};
  case FORM_LOAD:
  case FORM_STORE:
    return (Statement){STATEMENT_OPERATION, label->spellings[0],
                       .pattern =
                           pattern_of_call(arena, label->spellings[0], label->operand_count)};
  default:
    return statement_of_opcode(arena, label->opcode);
  }
}

// A delay holds the number of its tail node until that has a statement, as it may come later.
static StatementId list_edge(Lister *lister, const DotEdge *edge) {
  Arena *arena = lister->listing.arena;
  if (!edge->delay)
    return lister->statements[edge->tail];
  Statement delay = {STATEMENT_DELAY,
                     edge->delay > 1 ? text_format(arena, "%uD", edge->delay) : "D",
                     text_format(arena, "delay(@, %u)", edge->delay),
                     .location = lister->dot->nodes.items[edge->head].location};
  PUSH(arena, &delay.operands, edge->tail);
  return listing_add(&lister->listing, ENTRY_BLOCK, delay);
}

static void list_node(Lister *lister, uint32_t index) {
  Listing *listing = &lister->listing;
  const DotNode *node = &lister->dot->nodes.items[index];
  Statement statement = describe_node(listing->arena, node);
  for (uint32_t operand = 0; operand < node->label->operand_count; operand++) {
    const DotEdge *edge = dot_operand(node, operand);
    Statement input = {STATEMENT_INPUT,
                       .symbol = text_format(listing->arena, "in_%s_%u", node->name, operand)};
    PUSH(listing->arena, &statement.operands,
         edge ? list_edge(lister, edge) : listing_add(listing, NO_BLOCK, input));
  }
  FOR_EACH (edge, node->inputs)
    if (edge->operand == NO_OPERAND)
      PUSH(listing->arena, &statement.operands, list_edge(lister, edge));
  statement.variable = node->name;
  statement.location = node->location;
  lister->statements[index] =
      listing_add(listing, statement_is_leaf(&statement) ? NO_BLOCK : ENTRY_BLOCK, statement);
}

Listing dot_list(Arena *arena, const DotGraph *dot, const char *module) {
  Lister lister = {listing_create(arena, module), dot,
                   NEW_ARRAY(dot->arena, StatementId, dot->nodes.count)};
  listing_add_block(&lister.listing, NULL, (Location){.file = dot->path});
  FOR_EACH (index, dot->order)
    list_node(&lister, *index);
  FOR_EACH (statement, lister.listing.statements)
    if (statement->kind == STATEMENT_DELAY)
      statement->operands.items[0] = lister.statements[statement->operands.items[0]];
  listing_name_values(&lister.listing);
  return lister.listing;
}
