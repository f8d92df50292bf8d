// What the steps of splitting share. They are, in order:
//
//   outline.c  finds the nests
//   groups.c   joins those that must be one task, and gives each effect in the glue to a nest
//   arrays.c, window.c, buffer.c, streams.c
//              plan a route for each variable that tasks share, or join the tasks; then build it
//   slice.c    cuts each task's graph out, and sends it the values that it lacks
//   depths.c   sizes the queues
//
// Until it is sliced the graph is one program, in which each link's words are written before they
// are read. A queue that holds all that would wait in it there can cause no deadlock.
#pragma once

#include "ir/builder.h"
#include "split/outline.h"
#include "split/split.h"
#include "split/tracer.h"

// The first of a task's nests stands for the task.
typedef uint32_t NestId;

typedef struct {
  uint32_t link;
  NestId from, to;       // once the tasks are sliced, their numbers in the system
  MemoryId tail, head;   // as the two tasks have it
  uint64_t least, safe;  // depths; the latter is zero where none is known
  const Directive *wish; // the STREAM that sets its depth, or NULL
  // Of its only write and its only read, if each happens whenever its block runs; else NO_BLOCK.
  BlockId written_in, read_in;
  bool is_bulk;  // it carries a stream or an array, rather than one value
  bool is_token; // its words hand a RAM over
  // Unless this is NO_BLOCK, the reader may leave words, or want more. So there the writer sends a
  // last word, marked by one bit more, and the reader drops all up to that.
  BlockId end;
  MemoryId has_ended;
} Queue;

typedef VECTOR(Queue) QueueVector;

// How a nest that reads through windows sweeps its arrays.
typedef struct {
  const Loop *columns, *rows; // the latter is NULL in a single loop
  uint32_t pitch;             // of a row, in words
  uint32_t early_rows, early_columns;
  NodeId column, position; // counters, once the loops start so early
} Sweep;

typedef struct {
  Arena *arena, *scratch; // the first lasts as long as the program
  Graph *graph;
  Outline outline;
  bool is_asked;
  NodeVector *accesses; // of each of the program's own memories
  uint32_t memory_count;
  bool *is_read_by_two; // of those, an argument of which each of two tasks has one port
  NestId *leaders;
  const char **ties; // for each nest, why it was joined to an earlier one; or NULL
  Map owners;        // of the glue's effects, counting from 1
  Trace **traces;    // of each nest, once asked for
  Sweep *sweeps;     // of each nest
  Map links;         // from a memory to its first link, counting from 1
  StringMap names;   // how many links or tasks have each
  QueueVector queues;
  TaskSystem *system;
  DirectiveOutcome *outcomes;
} Splitter;

// groups.c

NestId leader_of(const Splitter *splitter, NestId nest);
// The task of a node in a nest, or of an effect; NO_NEST for what any task may work out.
NestId task_of(const Splitter *splitter, NodeId node);
void set_owner(Splitter *splitter, NodeId node, NestId nest);
// The reason, which may be NULL, completes "they are one task, since".
void join_tasks(Splitter *splitter, NestId first, NestId second, const char *reason);
uint32_t count_tasks(const Splitter *splitter);
bool has_several_users(const Splitter *splitter, MemoryId memory);
// The iterations of its innermost loops, in a call.
double likely_work(const Splitter *splitter, NestId task);
void group_nests(Splitter *splitter);
// For each node, the last nest that it is worked out from, counting from 1; else zero.
uint32_t *find_sources(const Splitter *splitter);
// Whether several tasks may have a part in it.
bool memory_may_link(const Memory *memory);

// links.c

// The events of some accesses of one memory, for one run of the glue around them. It is not whole
// unless all run by turns with the block `reference`.
Trace trace_of(Splitter *splitter, NodeVector accesses, BlockId reference);
const Trace *trace_of_nest(Splitter *splitter, NestId id);

// Nodes that are built between these two go to a place in their block, and belong to a task.
typedef struct {
  Builder builder;
  uint32_t start, place;
} Insertion;

Insertion insert_at(Graph *graph, BlockId id, uint32_t place);
Insertion insert_after(Graph *graph, NodeId node);
void insertion_end(Splitter *splitter, Insertion insertion, NestId task);

const char *unique_name(Splitter *splitter, const char *name);
uint32_t add_link(Splitter *splitter, Link link);
// Fills in the link, the memories and the end mark of what is given, and returns its number.
uint32_t link_by_queue(Splitter *splitter, Queue queue, Link link);
// One for a variable's words, whose accesses say what its users do. `end` is as in a Queue.
uint32_t add_bulk_queue(Splitter *splitter, MemoryId id, NodeVector writes, NodeVector reads,
                        uint64_t words, BlockId end);
NodeId build_queue_read(Builder *builder, const Queue *queue, NodeId predicate);
void build_queue_write(Builder *builder, const Queue *queue, NodeId predicate, NodeId word);
// Has the word of each store go to the queue as well, and each load take the queue's instead.
void copy_stores_to(Splitter *splitter, const Queue *queue, NodeVector stores);
void take_loads_from(Splitter *splitter, const Queue *queue, NodeVector loads);
// Whether a STREAM pragma asks for anything but a FIFO.
bool wish_is_for_buffer(const Directive *wish);
// Notes what became of the STREAM pragma of a variable, if it has one.
void judge_wish(Splitter *splitter, MemoryId variable, bool is_met, const char *note);

// arrays.c and streams.c. Each planner joins tasks instead where it finds no route, and then gives
// false. A route is NULL where one task has the variable.

typedef struct ArrayRoute ArrayRoute;
typedef struct StreamRoute StreamRoute;

// Only what needs no trace.
bool join_array_writers(Splitter *splitter, MemoryId array);
bool plan_array(Splitter *splitter, MemoryId array, ArrayRoute **route);
void build_array(Splitter *splitter, const ArrayRoute *route);
bool plan_stream(Splitter *splitter, MemoryId stream, StreamRoute **route);
void build_stream(Splitter *splitter, const StreamRoute *route);

// slice.c and depths.c

// Whether it is a loop of the glue, in a task's graph.
bool loop_is_glue(const Graph *graph, const Loop *loop);
void slice_tasks(Splitter *splitter);
// Has the system size its queues once its tasks are scheduled.
void prepare_depths(const Splitter *splitter);

// extract.c

// Gives a task's slice, which is destroyed, an interface of its own.
Task extract_task(Splitter *splitter, Graph *slice, const char *name, Location location);
