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
  uint64_t calls; // of its graph in each call of the top, pipelined if they can be; zero for one
  // A pipeline that waits for a word after its first cycle holds up the calls before. With this,
  // calls overlap only where the graph's interface asks for that, and no read is late.
  bool never_holds_results;
} Task;

// Of one call of a task's graph that never waits.
typedef struct {
  bool is_known;      // else the next two are estimates
  uint64_t interval;  // the most cycles until the next can start
  uint64_t latency;   // and until it is done
  bool reads_late;    // it may wait for a word while an earlier call is under way and stands still
  uint32_t under_way; // the most accesses of queues that a pipeline has begun at once
} TaskTiming;

typedef struct TaskSystem {
  const Interface *interface; // of the top
  VECTOR(Task) tasks;
  VECTOR(Link) links;
  bool is_optional; // is built only if that serves the goal better than the program's graph
  bool is_sized;    // its size and pace are chosen already, so only the user's limits change a task
  // Gives the expected cycles of a call from those of each task when it never waits, or a negative
  // number where that is unknown. May be NULL.
  double (*expect)(const void *context, const double *task_cycles);
  // May change the depth of each link, once the tasks are scheduled. May be NULL.
  void (*size_links)(const struct TaskSystem *system, const TaskTiming *timings, uint64_t *depths);
  const void *context;
} TaskSystem;

static inline uint64_t task_calls(const Task *task) { return task->calls ? task->calls : 1; }

#define NO_TASK UINT32_MAX

// Where two tasks write a RAM, the second counts as its reader.
typedef struct {
  uint32_t writer, reader;
} LinkEnds;

LinkEnds *task_system_find_ends(Arena *arena, const TaskSystem *system);
