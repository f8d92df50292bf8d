// What the tasks of an array are built from: their arguments, counted loops, and index arithmetic.
#pragma once

#include "ir/builder.h"
#include "systolic/array_fold.h"

typedef struct {
  Arena *arena;
  TaskSystem *system;
  Interface *interface;
  Task task;
  Builder builder;
  Map arguments, memories; // from a tie to the argument and the memory for it, plus one
} TaskMaker;

TaskMaker task_begin(Arena *arena, TaskSystem *system, const char *name, Location location);
// `result` is the top's, or NO_NODE.
void task_end(TaskMaker *maker, NodeId result);

// A scalar argument of the top.
NodeId task_input(TaskMaker *maker, uint32_t argument);
MemoryId task_memory(TaskMaker *maker, Tie tie, bool is_written);

uint32_t tasks_add_link(Arena *arena, TaskSystem *system, Link link);
// A queue whose words hand banks over. They are zero.
uint32_t tasks_add_tokens(Arena *arena, TaskSystem *system, const char *name, uint64_t depth);
void task_put_token(TaskMaker *maker, uint32_t queue, NodeId predicate);
// Gives zero, whether or not it takes one.
NodeId task_take_token(TaskMaker *maker, uint32_t queue, NodeId predicate);
// The same address, which no pass can now use before the token has come.
NodeId build_after_token(Builder *builder, NodeId address, NodeId token);

static inline NodeId as_index(Builder *builder, NodeId address) {
  return build_resize(builder, address, INDEX_WIDTH, false);
}

enum { MOST_ADDED_TRIPS = 8 };

// The search leaves it as it is. Its registers start at zero.
typedef struct {
  BlockId before, body;
  uint64_t trips; // may grow by MOST_ADDED_TRIPS before the loop ends
  NodeId count;
  NodeVector next; // for each register
  LoopWishes *wishes;
} CountedLoop;

CountedLoop loop_begin(TaskMaker *maker, const char *name, uint64_t trips);
// Returns its place in `next`, which the caller must fill.
uint32_t loop_add_register(TaskMaker *maker, CountedLoop *loop, uint32_t width, const char *name);
static inline NodeId loop_register(const TaskMaker *maker, const CountedLoop *loop,
                                   uint32_t place) {
  return graph_block(maker->builder.graph, loop->body)->parameters.items[place];
}
// What the value was in the iteration before.
NodeId loop_delay(TaskMaker *maker, CountedLoop *loop, NodeId value, const char *name);
void loop_end(TaskMaker *maker, CountedLoop *loop);

// Counters that go through a span from zero, the step fastest, in the iterations in which a bit is
// set.
typedef struct {
  NodeId values[COUNTER_COUNT];  // NO_NODE for one that stays at zero
  NodeId carries[COUNTER_COUNT]; // it and all the faster ones are at their last
} Odometer;

Odometer loop_add_odometer(TaskMaker *maker, CountedLoop *loop, const Span *span, NodeId moves);

// In these, `counters` say how far each coordinate is from its first.
NodeId build_form(Builder *builder, CounterForm form, const Span *span, const NodeId *counters,
                  uint32_t width);

typedef enum { VERDICT_NEVER, VERDICT_ALWAYS, VERDICT_OPEN } Verdict;

Verdict judge_test(CounterForm form, bool is_equality, const Span *span);
NodeId build_test(Builder *builder, CounterForm form, bool is_equality, const Span *span,
                  const NodeId *counters);
