#include "ir/listing_slice.h"

#include "ir/dominators.h"
#include "support/text.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Listing *listing;
  bool *is_kept;
  IndexVector pending;
  BlockId *block_of;        // each statement
  BlockVector *entries;     // the blocks that lead to each
  BlockVector *controllers; // whose decisions say whether each block runs, until they are taken
  IndexVector *writes;      // of each object, and at zero of an unknown one, until they are taken
  IndexVector all_writes;
} Slicer;

static void add_jump(Graph *graph, BlockId from, BlockId to) {
  graph_add_node(graph, &(Node){.opcode = OP_JUMP, .block = from, .attribute = to});
}

// The dominators of the reversed blocks, each one place further on, behind an entry for all ends.
static Dominators find_postdominators(Arena *arena, const Listing *listing) {
  Graph *reversed = graph_create_in(arena, NULL, true);
  for (BlockId id = 0; id < listing->blocks.count; id++)
    graph_add_block(reversed, NOWHERE);
  for (BlockId id = 0; id < listing->blocks.count; id++) {
    FOR_EACH (edge, listing->blocks.items[id].edges)
      add_jump(reversed, edge->target + 1, id + 1);
    if (!listing->blocks.items[id].edges.count)
      add_jump(reversed, ENTRY_BLOCK, id + 1);
  }
  return dominators_find(arena, reversed);
}

// A decision controls the blocks from each of its arms to where the arms meet.
static void index_blocks(Slicer *slicer) {
  const BlockId *after = find_postdominators(slicer->arena, slicer->listing).parent;
  for (BlockId id = 0; id < slicer->listing->blocks.count; id++) {
    const ListingBlock *block = &slicer->listing->blocks.items[id];
    FOR_EACH (statement, block->statements)
      slicer->block_of[*statement] = id;
    FOR_EACH (edge, block->edges) {
      PUSH(slicer->arena, &slicer->entries[edge->target], id);
      for (BlockId on = edge->target + 1; on != after[id + 1] && on != NO_BLOCK && on;
           on = after[on])
        PUSH(slicer->arena, &slicer->controllers[on - 1], id);
    }
  }
}

static void take(Slicer *slicer, StatementId id) {
  if (id && !slicer->is_kept[id]) {
    slicer->is_kept[id] = true;
    PUSH(slicer->arena, &slicer->pending, id);
  }
}

static void take_all(Slicer *slicer, IndexVector *statements) {
  while (statements->count)
    take(slicer, POP(statements));
}

static void take_writes(Slicer *slicer, StatementId object) {
  take_all(slicer, object ? &slicer->writes[object] : &slicer->all_writes);
  take_all(slicer, &slicer->writes[0]);
}

// A decision's condition may be from an earlier block, so its own controllers are taken here.
static void take_decisions(Slicer *slicer, BlockId first) {
  BlockVector blocks = {0};
  for (BlockId block = first;; block = POP(&blocks)) {
    while (slicer->controllers[block].count) {
      PUSH(slicer->arena, &blocks, POP(&slicer->controllers[block]));
      take(slicer, slicer->listing->blocks.items[LAST(blocks)].condition);
    }
    if (!blocks.count)
      return;
  }
}

static void take_sources(Slicer *slicer, StatementId id) {
  const Statement *statement = listing_statement(slicer->listing, id);
  if (statement_is_leaf(statement))
    return;
  FOR_EACH (operand, statement->operands)
    take(slicer, *operand);
  if (statement->kind == STATEMENT_LOAD || statement->kind == STATEMENT_CALL)
    take_writes(slicer, statement->object);
  take_decisions(slicer, slicer->block_of[id]);
  if (statement->kind == STATEMENT_PHI)
    FOR_EACH (entry, slicer->entries[slicer->block_of[id]]) {
      take(slicer, slicer->listing->blocks.items[*entry].condition);
      take_decisions(slicer, *entry);
    }
}

enum { NAMES_OF_STATEMENT = 3 };

// NULL where it has no such name.
static const char *name_of(const Statement *statement, uint32_t which) {
  const char *names[NAMES_OF_STATEMENT] = {
      statement->variable, statement->kind == STATEMENT_OUTPUT ? statement->symbol : NULL,
      statement->kind == STATEMENT_LITERAL || statement->kind == STATEMENT_WIRING
          ? NULL
          : statement->name};
  return names[which];
}

void fail_unknown_name(Arena *arena, const char *what, const char *name, StringVector names) {
  enum { MOST_LISTED = 12 };
  StringVector near = {0}, first = {0};
  StringMap is_listed = {0};
  FOR_EACH (other, names) {
    StringVector *list = text_nearest(name, (StringVector){other, 1, 1}) ? &near : &first;
    if (list->count < MOST_LISTED && !(*string_map_slot(arena, &is_listed, *other))++)
      PUSH(arena, list, *other);
  }
  fail_at(NOWHERE, "there is no %s called '%s'\n%s %s", what, name,
          near.count ? "near it are" : "the first are",
          text_join(arena, near.count ? near : first, ", "));
}

static void take_named(Slicer *slicer, const char *name) {
  StringVector names = {0};
  for (StatementId id = 1; id < slicer->listing->statements.count; id++)
    for (uint32_t which = 0; which < NAMES_OF_STATEMENT; which++) {
      const Statement *statement = listing_statement(slicer->listing, id);
      const char *own = name_of(statement, which);
      if (!own)
        continue;
      PUSH(slicer->arena, &names, own);
      if (strcmp(own, name) != 0)
        continue;
      take(slicer, id);
      if (statement->kind == STATEMENT_OBJECT)
        take_writes(slicer, id);
    }
  if (!slicer->pending.count)
    fail_unknown_name(slicer->arena, "value", name, names);
}

bool *listing_slice(const Listing *listing, const char *name) {
  Arena *arena = listing->arena;
  uint32_t count = listing->statements.count;
  bool *is_kept = NEW_ARRAY(arena, bool, count);
  if (!name)
    return memset(is_kept, true, count);
  Slicer slicer = {arena,
                   listing,
                   is_kept,
                   .block_of = NEW_ARRAY(arena, BlockId, count),
                   .entries = NEW_ARRAY(arena, BlockVector, listing->blocks.count),
                   .controllers = NEW_ARRAY(arena, BlockVector, listing->blocks.count),
                   .writes = NEW_ARRAY(arena, IndexVector, count)};
  index_blocks(&slicer);
  for (StatementId id = 1; id < count; id++)
    if (statement_writes(listing_statement(listing, id))) {
      PUSH(arena, &slicer.writes[listing_statement(listing, id)->object], id);
      PUSH(arena, &slicer.all_writes, id);
    }
  take_named(&slicer, name);
  while (slicer.pending.count)
    take_sources(&slicer, POP(&slicer.pending));
  return is_kept;
}
