// Runs calls on a graph, one after another. The state and the static memories last between them.
#pragma once

#include "ir/node_values.h"

// A scalar, the word behind a pointer, or the words of an array. A call changes it in place, the
// same way whether the graph treats a pointer as a memory or as an input and an output.
// For a stream that is read, the words are those on offer, and for one that is written, the room.
typedef struct {
  uint64_t *words; // words_for_width(width) limbs a word
  uint64_t length; // in words; one for a scalar
  bool is_written; // by the last call
  uint64_t moved;  // words of a stream that the last call read or wrote
} ArgumentValue;

// One word that a call gives back. The result counts as the argument after the last.
typedef struct {
  uint32_t argument;
  uint64_t index;
} OutputWord;

typedef enum {
  CALL_RETURNED,
  CALL_UNDEFINED, // it failed, stored out of bounds or, if that is asked for, read noise
  CALL_TOO_LONG,
} CallEnd;

// After any end but CALL_RETURNED, the interpreter's state means nothing.
typedef struct {
  CallEnd end;
  Bits result;    // of width zero for void
  uint64_t steps; // nodes evaluated
  NodeId culprit; // the load or store that was undefined
  NodeId writer;  // the store, output or return that last set the watched word
} CallOutcome;

typedef struct {
  // Loads give noise when they are off, out of bounds, or of a local word not yet written.
  uint64_t noise_seed;
  bool is_strict;                               // makes the last two undefined
  const OutputWord *watched;                    // or NULL
  void (*see_exit)(void *context, NodeId exit); // is told each one that is taken; or NULL
  void *context;
} InterpreterOptions;

typedef struct Interpreter Interpreter;

// In the state after reset. The graph must be sound and must not change while this is in use.
Interpreter *interpreter_create(Arena *arena, const Graph *graph, InterpreterOptions options);
// `arguments` has a value for each argument of the interface.
CallOutcome interpreter_call(Interpreter *interpreter, ArgumentValue *arguments,
                             uint64_t step_limit);

// For a caller that keeps the order itself: it begins a call, and then sets the operands of each
// node and runs it. That returns whether the node was defined.
void interpreter_begin_call(Interpreter *interpreter, ArgumentValue *arguments);
const NodeValues *interpreter_values(const Interpreter *interpreter);
bool interpreter_run_node(Interpreter *interpreter, NodeId id);

// Fills a word of this width from a seeded sequence.
void random_word(uint64_t *state, uint32_t width, uint64_t *limbs);
