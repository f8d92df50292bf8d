// Code as people read it: single assignments of one operator each, in blocks. It is only shown, so
// it has no types, and leaves out casts and address arithmetic.
#pragma once

#include "ir/graph.h"

typedef uint32_t StatementId; // zero is none

typedef enum {
  // These three belong to no block, and are known by their symbol.
  STATEMENT_LITERAL,
  STATEMENT_INPUT,
  STATEMENT_OBJECT, // an array or a function: a name, but no value that flows
  STATEMENT_OPERATION,
  STATEMENT_WIRING, // moves or gates single bits, and is spelled out where it is used
  STATEMENT_COPY,
  STATEMENT_PHI,
  STATEMENT_DELAY, // a value of an earlier call
  STATEMENT_LOAD,
  STATEMENT_STORE,
  STATEMENT_CALL,   // that is given pointers, so it may both load and store
  STATEMENT_OUTPUT, // its symbol is the port, or "return"
} StatementKind;

typedef struct {
  StatementKind kind;
  const char *symbol;  // what a picture calls the operation
  const char *pattern; // its text, with @ for each operand; operands beyond those only order it
  IndexVector operands;
  const char *variable; // that it assigns, or NULL
  StatementId object;   // that a load or store accesses; zero where that may be any
  bool is_void;
  NodeId node; // that it shows, in the listing of a graph
  Location location;
  // Set by listing_name_values.
  const char *name; // unique
  bool is_test;     // only its block's decision uses it, so it is spelled out there
} Statement;

typedef struct {
  BlockId target;
  const char *label; // or NULL
} ListingEdge;

typedef struct {
  const char *name;
  IndexVector statements;
  StatementId condition; // that chooses among the edges, if there are several
  bool is_switch;
  VECTOR(ListingEdge) edges;
  Location location;
} ListingBlock;

typedef struct {
  Arena *arena;
  const char *module;
  VECTOR(Statement) statements;
  VECTOR(ListingBlock) blocks; // the entry first; an edge that closes a cycle does not go forward
  StringMap objects;
} Listing;

Listing listing_create(Arena *arena, const char *module);
BlockId listing_add_block(Listing *listing, const char *name, Location location);
// The block is NO_BLOCK for the kinds that have none.
StatementId listing_add(Listing *listing, BlockId block, Statement statement);
StatementId listing_add_literal(Listing *listing, const char *text);
// The same one for the same name.
StatementId listing_object(Listing *listing, const char *name);
void listing_add_edge(Listing *listing, BlockId from, BlockId to, const char *label);

static inline Statement *listing_statement(const Listing *listing, StatementId id) {
  return &listing->statements.items[id];
}
static inline bool statement_is_leaf(const Statement *statement) {
  return statement->kind <= STATEMENT_OBJECT;
}
static inline bool statement_writes(const Statement *statement) {
  return statement->kind == STATEMENT_STORE || statement->kind == STATEMENT_CALL;
}

// The pattern of so many operands between brackets, after a head that is a pattern too.
const char *pattern_of_call(Arena *arena, const char *head, uint32_t count);
// The symbol and pattern of an operation of the IR, as C would have it.
Statement statement_of_opcode(Arena *arena, Opcode opcode);

// Numbers the versions of each variable that has several, the temporaries and the nameless blocks.
void listing_name_values(Listing *listing);
// These need the names.
const char *listing_expression(const Listing *listing, StatementId id);
const char *listing_line(const Listing *listing, StatementId id);
// The name of a value, or its expression where it has none.
const char *listing_condition(const Listing *listing, StatementId id);
