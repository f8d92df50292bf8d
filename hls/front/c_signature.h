// Reads the declaration of an actor's function, in which an array's first dimension counts tokens.
#pragma once

#include "ir/interface.h"

// A token moves as one or more words: a matrix by rows, and a very wide struct in pieces.
typedef struct {
  ValueType word; // without a width where the type is unknown
  uint64_t words;
  bool is_in_pieces;
  uint32_t alignment;   // in bytes
  const char *spelling; // in C, for messages
  const char *identity; // equal for equal types
} TokenType;

typedef struct {
  const char *name;
  bool is_output; // the result, or an array or pointer that is not const
  bool is_value;  // passed or returned as such
  uint64_t count; // of tokens; zero behind a pointer, and for an array without a length
  TokenType type;
  Location location;
} Parameter;

typedef struct {
  const char *function, *file;  // the source file that defines it, perhaps in a header
  VECTOR(Parameter) parameters; // the result last, as "return"
  bool has_state;               // it can reach a variable that lasts from call to call
  Location location;
} Signature;

// An integer of 8, 16, 32 or 64 bits.
TokenType plain_token(Arena *arena, uint32_t width, bool is_signed);

struct Parser;
// NULL where no file defines the function. Leaves has_state false.
Signature *read_actor_signature(Arena *arena, const struct Parser *parser, const char *function);
