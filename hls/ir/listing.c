#include "ir/listing.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

Listing listing_create(Arena *arena, const char *module) {
  Listing listing = {.arena = arena, .module = module};
  listing_add_literal(&listing, "?");
  return listing;
}

BlockId listing_add_block(Listing *listing, const char *name, Location location) {
  PUSH(listing->arena, &listing->blocks, (ListingBlock){.name = name, .location = location});
  return listing->blocks.count - 1;
}

StatementId listing_add(Listing *listing, BlockId block, Statement statement) {
  StatementId id = listing->statements.count;
  PUSH(listing->arena, &listing->statements, statement);
  if (block != NO_BLOCK)
    PUSH(listing->arena, &listing->blocks.items[block].statements, id);
  return id;
}

StatementId listing_add_literal(Listing *listing, const char *text) {
  return listing_add(listing, NO_BLOCK, (Statement){STATEMENT_LITERAL, .symbol = text});
}

StatementId listing_object(Listing *listing, const char *name) {
  uint32_t *object = string_map_slot(listing->arena, &listing->objects, name);
  if (!*object)
    *object = listing_add(listing, NO_BLOCK, (Statement){STATEMENT_OBJECT, .symbol = name});
  return *object;
}

void listing_add_operand(Listing *listing, StatementId user, StatementId operand) {
  PUSH(listing->arena, &listing_statement(listing, user)->operands, operand);
}

void listing_add_edge(Listing *listing, BlockId from, BlockId to, const char *label) {
  PUSH(listing->arena, &listing->blocks.items[from].edges, (ListingEdge){to, label});
}

const char *pattern_of_call(Arena *arena, const char *head, uint32_t count) {
  StringVector operands = {0};
  while (operands.count < count)
    PUSH(arena, &operands, "@");
  return text_format(arena, "%s(%s)", head, text_join(arena, operands, ", "));
}

Statement statement_of_opcode(Arena *arena, Opcode opcode) {
  const OpcodeTraits *traits = &opcode_traits[opcode];
  const char *symbol = opcode == OP_SIGNED_SHIFT_RIGHT ? ">>" : traits->verilog;
  if (opcode == OP_SELECT)
    return (Statement){STATEMENT_OPERATION, "?:", .pattern = "@ ? @ : @"};
  if (!symbol)
    return (Statement){STATEMENT_OPERATION, traits->text,
                       .pattern = pattern_of_call(arena, traits->text, traits->operand_count)};
  return (Statement){STATEMENT_OPERATION, symbol,
                     .pattern = opcode == OP_NOT ? "~@" : text_format(arena, "@ %s @", symbol)};
}

const char *listing_expression(const Listing *listing, StatementId id) {
  const Statement *statement = listing_statement(listing, id);
  if (statement_is_leaf(statement))
    return statement->symbol;
  StringVector parts = {0};
  const char *rest = statement->pattern;
  for (uint32_t operand = 0; strchr(rest, '@'); operand++) {
    size_t length = strcspn(rest, "@");
    PUSH(listing->arena, &parts, text_copy(listing->arena, rest, length));
    PUSH(listing->arena, &parts,
         listing_statement(listing, statement->operands.items[operand])->name);
    rest += length + 1;
  }
  PUSH(listing->arena, &parts, rest);
  return text_join(listing->arena, parts, "");
}

const char *listing_line(const Listing *listing, StatementId id) {
  const Statement *statement = listing_statement(listing, id);
  const char *expression = listing_expression(listing, id);
  return statement->is_void ? expression
                            : text_format(listing->arena, "%s = %s", statement->name, expression);
}

const char *listing_condition(const Listing *listing, StatementId id) {
  const Statement *statement = listing_statement(listing, id);
  return statement->is_test ? listing_expression(listing, id) : statement->name;
}

typedef struct {
  Listing *listing;
  StringMap is_taken;
  StringMap assignments, versions; // of each variable: how many there are, and how many are named
  uint32_t temporaries;
} Namer;

static bool take_name(Namer *namer, const char *name) {
  return !(*string_map_slot(namer->listing->arena, &namer->is_taken, name))++;
}

// A version that would be another variable's name gets underscores before its number.
static const char *name_version(Namer *namer, const char *variable) {
  Arena *arena = namer->listing->arena;
  if (string_map_get(&namer->assignments, variable) == 1)
    return variable;
  uint32_t version = ++*string_map_slot(arena, &namer->versions, variable);
  bool ends_in_digit = *variable && isdigit((unsigned char)variable[strlen(variable) - 1]);
  for (const char *stem = text_format(arena, "%s%s", variable, ends_in_digit ? "_" : "");;
       stem = text_format(arena, "%s_", stem)) {
    const char *name = text_format(arena, "%s%u", stem, version);
    if (take_name(namer, name))
      return name;
  }
}

static const char *name_temporary(Namer *namer, StatementId id) {
  enum { LONGEST_WIRING = 40 };
  Listing *listing = namer->listing;
  if (listing_statement(listing, id)->kind == STATEMENT_WIRING) {
    const char *spelled = listing_expression(listing, id);
    if (strlen(spelled) <= LONGEST_WIRING)
      return spelled;
    listing_statement(listing, id)->kind = STATEMENT_OPERATION;
  }
  const char *name;
  do
    name = text_format(listing->arena, "t%u", ++namer->temporaries);
  while (!take_name(namer, name));
  return name;
}

static void find_tests(Listing *listing) {
  uint32_t *uses = NEW_ARRAY(listing->arena, uint32_t, listing->statements.count);
  FOR_EACH (statement, listing->statements)
    FOR_EACH (operand, statement->operands)
      uses[*operand]++;
  FOR_EACH (block, listing->blocks)
    uses[block->condition]++;
  FOR_EACH (block, listing->blocks) {
    Statement *test = listing_statement(listing, block->condition);
    test->is_test = test->kind == STATEMENT_OPERATION && !test->variable && !test->node &&
                    uses[block->condition] == 1 && block->statements.count &&
                    LAST(block->statements) == block->condition;
  }
}

static void reserve_names(Namer *namer) {
  FOR_EACH (statement, namer->listing->statements) {
    if (statement_is_leaf(statement))
      statement->name = statement->symbol;
    const char *name = statement_is_leaf(statement) ? statement->symbol : statement->variable;
    if (name) {
      take_name(namer, name);
      ++*string_map_slot(namer->listing->arena, &namer->assignments, name);
    }
  }
}

void listing_name_values(Listing *listing) {
  Namer namer = {.listing = listing};
  find_tests(listing);
  reserve_names(&namer);
  uint32_t nameless_blocks = 0;
  FOR_EACH (block, listing->blocks) {
    if (!block->name)
      block->name = text_format(listing->arena, "B%u", ++nameless_blocks);
    FOR_EACH (id, block->statements) {
      Statement *statement = listing_statement(listing, *id);
      if (statement->variable)
        statement->name = name_version(&namer, statement->variable);
      else if (!statement->is_void && !statement->is_test)
        statement->name = name_temporary(&namer, *id);
    }
  }
}
