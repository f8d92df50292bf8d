// A program as tasks that run at the same time. Each task is a graph of its own, with an interface
// of plain ports, and each of its arguments is tied to an argument of the top or to a link.
//
// A call of the top is one call of every task. The tasks start together, and the call is done when
// all are. Where the top's interface lets calls overlap, each task goes on to the next call by
// itself.
#pragma once

#include "ir/graph.h"

typedef enum {
  LINK_QUEUE,  // a FIFO from one task's written stream to another's read stream
  LINK_MEMORY, // a RAM that several tasks have as an array. Queues must keep their accesses apart.
} LinkKind;

typedef struct {
  LinkKind kind;
  const char *name;
  uint32_t width;
  uint64_t depth;                // the words that a queue can hold, or the length of a RAM
  uint64_t initial_count;        // the words in a queue after reset
  const uint64_t *initial_words; // words_for_width(width) limbs each; NULL for zeros
  const char *purpose;           // for reports, such as "ping-pong buffer"; or NULL
  Location location;
} Link;

typedef enum {
  TIE_ARGUMENT, // of the top. Any number of tasks may read a scalar; all else has one task.
  TIE_LINK,
} TieKind;

typedef struct {
  TieKind kind;
  uint32_t index; // of the argument or the link
} Tie;

typedef struct {
  const char *name;
  Graph *graph;     // one task at most has a result, which is the top's
  VECTOR(Tie) ties; // for each argument of the graph's interface
  Location location;
} Task;

typedef struct TaskSystem {
  const Interface *interface; // of the top
  VECTOR(Task) tasks;
  VECTOR(Link) links;
} TaskSystem;
