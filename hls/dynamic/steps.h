// A quasi-static schedule as one sequential program, in which each step names its processors. A
// processor runs the steps that name it, in that order.
//
// That cannot deadlock. Each transfer has a queue of its own, with room for all its words, and is
// received before the program sends on it again. So the step that comes first in the program, of
// all that are not yet done, can always go ahead.
#pragma once

#include "dynamic/shares.h"
#include "network/glue.h"

typedef uint64_t ProcessorSet;

static inline ProcessorSet processor_bit(uint32_t processor) { return UINT64_C(1) << processor; }

typedef enum {
  STEP_WORK, // `code` is a statement
  STEP_SEND, // `code` is the first of the words, and `index` their queue
  STEP_RECEIVE,
  STEP_REPEAT,   // a body, `count` times
  STEP_FOR,      // a body for every `count` iterations; `code` is the control token
  STEP_TURN,     // a body, if iteration `index` of those exists
  STEP_CASE,     // a body for each branch; `code` is the control token
  STEP_DO_WHILE, // two bodies, and between them the test of the control token `code`
  STEP_CALL,     // of procedure `index`
  STEP_DEPTH,    // the body of a recursion's outermost call
  STEP_DEEPER,   // the body of a call within it; where that is spread, `index` is its level
} StepKind;

typedef VECTOR(struct Step) Steps;

typedef struct Step {
  StepKind kind;
  ProcessorSet processors;
  const char *code;
  const char *label; // for reports; NULL for mere copying
  Location location;
  double cycles; // of work; or from one iteration to the next, in a loop that is a pipeline
  uint32_t index;
  uint64_t count;
  const char *counter; // the variable of a repeat, a for or a turn
  const Construct *construct;
  VECTOR(Steps) bodies;
} Step;

typedef struct {
  const char *name;
  TokenType type;
  uint64_t words;
  ProcessorSet users;
} Variable;

// The whole iteration, or the calls of a recursion on one group.
typedef struct {
  Steps steps;
  VECTOR(Variable *) variables;
  ProcessorSet processors;
  uint32_t first_queue, end_queue; // those that it uses
  const Construct *recursion;
  uint32_t levels_above; // that are spread
} Procedure;

typedef struct {
  uint32_t sender, receiver;
  TokenType type;
  uint64_t words;
  const char *name; // recalls the actor whose tokens these are
  Location location;
} Transfer;

static inline bool transfer_involves(const Transfer *transfer, uint32_t processor) {
  return transfer->sender == processor || transfer->receiver == processor;
}

// Where a construct's first firing went.
typedef struct {
  const Share *share;
  ProcessorSet processors;
} Allotment;

typedef struct {
  const Structure *structure;
  VECTOR(Procedure *) procedures; // the first is the iteration
  VECTOR(Transfer) transfers;     // by queue
  StringVector statics;           // declarations
  uint32_t *stream_processors;    // by input or output actor
  Allotment *allotments;          // by construct
} StepProgram;

StepProgram write_steps(Arena *arena, Glue *glue, CSession *session, const Firings *firings,
                        const ActorCost *costs, QuasiStatic schedule);

// By which the steps know an input or output.
const char *stream_name(Arena *arena, ActorId actor);
// A statement that takes words from a stream or puts them on it.
const char *move_words(Arena *arena, Glue *glue, const char *stream, bool is_written,
                       const char *first_word, uint64_t words);
