// One run of each body as a static graph, in which a construct is one actor, and an order in which
// it can fire.
#pragma once

#include "dynamic/constructs.h"

enum { START_MEMBER, END_MEMBER }; // in every body but the top

// The tokens that one port makes in a run. An arc with initial tokens has a buffer of its own.
typedef struct {
  ArcId arc;       // one of those that it feeds
  uint64_t tokens; // the window included
  uint64_t window; // the tokens at its start that earlier runs made
} Buffer;

// Firing f moves `rate` tokens from `first + f * rate` on.
typedef struct {
  uint32_t buffer;
  uint64_t first, rate;
} Movement;

typedef enum {
  MEMBER_ACTOR,
  MEMBER_SELF,
  MEMBER_CONSTRUCT,
  MEMBER_START,   // gives what the border of the body's own construct brings in
  MEMBER_END,     // and takes what it carries out
  MEMBER_RESTORE, // fills a window from an arc's delayed tokens
  MEMBER_SAVE,    // keeps the last tokens for later runs; it follows its restore in the members
} MemberKind;

typedef struct {
  MemberKind kind;
  uint32_t index; // of the actor, the construct or the buffer
  const char *name;
  Location location;
  uint64_t repetitions;
  VECTOR(Movement) reads, writes;
} Performer;

// Firings of one member in a row.
typedef struct {
  uint32_t member;
  uint64_t first, count;
} Batch;

typedef struct {
  VECTOR(Performer) members;
  VECTOR(Buffer) buffers;
  VECTOR(Batch) batches;
} Run;

typedef struct {
  const Structure *structure;
  Run *runs;               // by body
  uint32_t *buffer_of_arc; // in its body's run
} Firings;

// Whether the self of a recursion around it fires when it does.
static inline bool member_recurs(const Structure *structure, const Performer *member) {
  return member->kind == MEMBER_SELF ||
         (member->kind == MEMBER_CONSTRUCT && structure->constructs.items[member->index].recurs);
}

// Inconsistent rates, deadlock, and a body that needs several firings of its border are errors.
Firings find_firings(Arena *arena, const Structure *structure);
