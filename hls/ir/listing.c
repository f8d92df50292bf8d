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
  return statement->is_void || statement->kind == STATEMENT_WIRING
             ? expression
             : text_format(listing->arena, "%s = %s", statement->name, expression);
}

const char *listing_condition(const Listing *listing, StatementId id) {
  const Statement *statement = listing_statement(listing, id);
  return statement->is_test ? listing_expression(listing, id) : statement->name;
}

typedef struct {
  Listing *listing;
  StringMap is_taken; // how often, which for a variable is once for each assignment
  uint32_t temporaries;
} Namer;

static bool take_name(Namer *namer, const char *name) {
  return !(*string_map_slot(namer->listing->arena, &namer->is_taken, name))++;
}

static const char *version_text(const Namer *namer, const char *stem, uint32_t version) {
  return text_format(namer->listing->arena, "%s%u", stem, version);
}

// Underscores part a variable from its numbers where one of them would make another's name.
static const char *take_stem(Namer *namer, const char *variable, uint32_t count) {
  Arena *arena = namer->listing->arena;
  bool ends_in_digit = *variable && isdigit((unsigned char)variable[strlen(variable) - 1]);
  const char *stem = text_format(arena, "%s%s", variable, ends_in_digit ? "_" : "");
  for (uint32_t version = 1; version <= count; version++)
    if (string_map_get(&namer->is_taken, version_text(namer, stem, version))) {
      stem = text_format(arena, "%s_", stem);
      version = 0;
    }
  for (uint32_t version = 1; version <= count; version++)
    take_name(namer, version_text(namer, stem, version));
  return stem;
}

static void name_versions(Namer *namer) {
  Listing *listing = namer->listing;
  StringMap numbers = {0};
  VECTOR(IndexVector) variables = {0}; // the assignments of each
  FOR_EACH (block, listing->blocks)
    FOR_EACH (id, block->statements) {
      const char *variable = listing_statement(listing, *id)->variable;
      uint32_t *number = variable ? string_map_slot(listing->arena, &numbers, variable) : NULL;
      if (number && !*number) {
        PUSH(listing->arena, &variables, (IndexVector){0});
        *number = variables.count;
      }
      if (number)
        PUSH(listing->arena, &variables.items[*number - 1], *id);
    }
  FOR_EACH (versions, variables) {
    const char *variable = listing_statement(listing, versions->items[0])->variable;
    bool is_alone = string_map_get(&namer->is_taken, variable) == 1;
    const char *stem = is_alone ? NULL : take_stem(namer, variable, versions->count);
    for (uint32_t index = 0; index < versions->count; index++)
      listing_statement(listing, versions->items[index])->name =
          stem ? version_text(namer, stem, index + 1) : variable;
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
    name = version_text(namer, "t", ++namer->temporaries);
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
    if (name && statement->kind != STATEMENT_LITERAL)
      take_name(namer, name);
  }
}

void listing_name_values(Listing *listing) {
  Namer namer = {.listing = listing};
  find_tests(listing);
  reserve_names(&namer);
  name_versions(&namer);
  uint32_t nameless_blocks = 0;
  FOR_EACH (block, listing->blocks) {
    if (!block->name)
      block->name = text_format(listing->arena, "B%u", ++nameless_blocks);
    FOR_EACH (id, block->statements) {
      Statement *statement = listing_statement(listing, *id);
      if (!statement->name && !statement->is_void && !statement->is_test)
        statement->name = name_temporary(&namer, *id);
    }
  }
}
