// Tasks that wait for one another form a cycle of queues, whichever way each points. So a queue on
// no such cycle needs only the room to keep its words flowing. For the others, the first of these
// that applies gives depths at which no task waits for ever:
//
//   1. Running the tasks' traces, and deepening a queue whenever they deadlock.
//   2. Where each task moves one word of each in every iteration of one loop: what pipelines hold.
//   3. All the words that would wait if the tasks ran one after another.
#include "split/splitter.h"
#include "support/number.h"

enum { SLACK = 2 }; // for accesses of neighbouring blocks that come to share a cycle

typedef struct {
  QueueVector queues;
  bool *is_on_cycle; // for each queue
  bool is_in_step;   // as for the second rule
} Sizing;

// An access claims its word or its room, but a pipeline may hold it up until later ones have too.
typedef struct {
  Trace trace;
  uint32_t *queue_of; // each memory
  TraceCursor claimed, done;
  uint32_t under_way, reach;
} Runner;

typedef struct {
  uint64_t words, room, depth; // the first two are not yet claimed
} Fill;

typedef struct {
  const TaskSystem *system;
  const Sizing *sizing;
  Runner *runners;
  Fill *fills;
} Run;

static bool lies_on_cycle(QueueVector queues, const Queue *queue) {
  uint64_t reached = UINT64_C(1) << queue->from;
  for (uint64_t before = 0; reached != before;) {
    before = reached;
    FOR_EACH (other, queues) {
      uint64_t ends = UINT64_C(1) << other->from | UINT64_C(1) << other->to;
      reached |= other != queue && (reached & ends) ? ends : 0;
    }
  }
  return reached >> queue->to & 1;
}

static bool keeps_step(BlockId *loops, NestId task, BlockId block) {
  loops[task] = loops[task] ? loops[task] : block;
  return block != NO_BLOCK && loops[task] == block;
}

// Single values may pass too, once, before those loops.
static bool are_in_step(const Splitter *splitter, const bool *is_on_cycle) {
  const LoopForest *forest = &splitter->outline.forest;
  BlockId loops[MOST_NESTS] = {0};
  uint32_t first_loop = UINT32_MAX, last_value = 0;
  FOR_EACH (queue, splitter->queues) {
    if (!*is_on_cycle++)
      continue;
    if (queue->is_bulk ? !keeps_step(loops, queue->from, queue->written_in) ||
                             !keeps_step(loops, queue->to, queue->read_in)
                       : queue->written_in == NO_BLOCK || forest->innermost[queue->written_in])
      return false;
    uint32_t position = forest->dominators.position[queue->written_in];
    first_loop = queue->is_bulk ? MIN(first_loop, position) : first_loop;
    last_value = queue->is_bulk ? last_value : MAX(last_value, position);
  }
  return last_value < first_loop;
}

static bool start_runner(Arena *arena, const Run *run, uint32_t number, uint32_t under_way) {
  const Task *task = &run->system->tasks.items[number];
  const Graph *graph = task->graph;
  Runner *runner = &run->runners[number];
  *runner = (Runner){.queue_of = NEW_ARRAY(arena, uint32_t, graph->memories.count),
                     .reach = under_way + 1};
  bool *is_watched = NEW_ARRAY(arena, bool, graph->memories.count);
  for (MemoryId id = 0; id < graph->memories.count; id++) {
    const Memory *memory = graph_memory(graph, id);
    for (uint32_t queue = 0; memory->kind == MEMORY_ARGUMENT && queue < run->sizing->queues.count;
         queue++) {
      Tie tie = task->ties.items[memory->argument];
      if (tie.kind == TIE_LINK && tie.index == run->sizing->queues.items[queue].link) {
        runner->queue_of[id] = queue;
        is_watched[id] = run->sizing->is_on_cycle[queue];
        runner->reach += is_watched[id] ? SLACK : 0;
      }
    }
  }
  LoopForest forest = loops_find(arena, graph);
  PostDominators after = post_dominators_find(arena, graph);
  bool *is_glue = NEW_ARRAY(arena, bool, graph->blocks.count);
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    is_glue[block] = !forest.innermost[block] || loop_is_glue(graph, forest.innermost[block]);
    if (graph_block(graph, block)->exits.count && !block_can_return(&after, block))
      return false;
  }
  runner->trace =
      trace_accesses(arena, (TraceRequest){graph, &after, is_watched, is_glue}, NO_NODE, NO_BLOCK);
  runner->claimed = runner->done = trace_begin(&runner->trace);
  return runner->trace.is_whole && trace_is_sure(&runner->trace);
}

// Gives its queue, and whether it writes.
static uint32_t access_at(const Run *run, uint32_t task, const TraceCursor *cursor,
                          bool *is_write) {
  const Runner *runner = &run->runners[task];
  const Node *access = graph_node(run->system->tasks.items[task].graph, trace_event(cursor).access);
  *is_write = access->opcode == OP_STORE;
  return runner->queue_of[access->attribute];
}

static void finish_accesses(const Run *run, uint32_t task, uint32_t left) {
  Runner *runner = &run->runners[task];
  for (; runner->under_way > left; trace_advance(&runner->done)) {
    if (!trace_event(&runner->done).access)
      continue;
    bool is_write;
    Fill *fill = &run->fills[access_at(run, task, &runner->done, &is_write)];
    ++*(is_write ? &fill->words : &fill->room);
    runner->under_way--;
  }
}

// Until it must wait. Returns whether it has moved at all.
static bool advance(const Run *run, uint32_t task) {
  Runner *runner = &run->runners[task];
  uint64_t before = runner->claimed.passed;
  for (; !trace_is_over(&runner->claimed); trace_advance(&runner->claimed)) {
    if (!trace_event(&runner->claimed).access) {
      finish_accesses(run, task, 0);
      continue;
    }
    bool is_write;
    Fill *fill = &run->fills[access_at(run, task, &runner->claimed, &is_write)];
    uint64_t *supply = is_write ? &fill->room : &fill->words;
    if (!*supply)
      return runner->claimed.passed != before;
    --*supply;
    runner->under_way++;
    finish_accesses(run, task, runner->reach);
  }
  finish_accesses(run, task, 0);
  return runner->claimed.passed != before;
}

static bool is_finished(const Runner *runner) { return trace_is_over(&runner->claimed); }

// Deepens a full queue on the cycle that the task's waiting leads to: the smallest, and one of the
// user's only if there is no other.
static bool break_deadlock(const Run *run, uint32_t task) {
  uint32_t count = run->system->tasks.count, chosen = UINT32_MAX;
  double least = 0;
  for (uint32_t step = 0; step < 2 * count; step++) {
    if (is_finished(&run->runners[task]))
      return false;
    bool is_write;
    uint32_t number = access_at(run, task, &run->runners[task].claimed, &is_write);
    const Queue *queue = &run->sizing->queues.items[number];
    double size = (double)run->fills[number].depth * run->system->links.items[queue->link].width *
                  (queue->wish ? 1e12 : 1);
    if (step >= count && is_write && (chosen == UINT32_MAX || size < least)) {
      chosen = number;
      least = size;
    }
    task = is_write ? queue->to : queue->from;
  }
  if (chosen == UINT32_MAX)
    return false;
  run->fills[chosen].depth++;
  run->fills[chosen].room++;
  return true;
}

static bool run_traces(Arena *arena, const Run *run, const TaskTiming *timings) {
  uint32_t count = run->system->tasks.count;
  for (uint32_t task = 0; task < count; task++)
    if (!start_runner(arena, run, task, timings[task].under_way))
      return false;
  for (;;) {
    bool has_moved = false;
    uint32_t waiting = count;
    for (uint32_t task = 0; task < count; task++) {
      has_moved |= advance(run, task);
      waiting = is_finished(&run->runners[task]) ? waiting : task;
    }
    if (waiting == count)
      return true;
    if (!has_moved && !break_deadlock(run, waiting))
      return false;
  }
}

static uint64_t depth_for(const TaskSystem *system, const Queue *queue, uint64_t needed) {
  const Link *link = &system->links.items[queue->link];
  if (!queue->wish && !needed)
    fail_at(link->location,
            "no depth is known at which the stream '%s' cannot deadlock\n"
            "give it one with `#pragma HLS STREAM variable=%s depth=N`",
            link->name, link->name);
  return queue->wish ? link->depth : MAX(queue->least, needed);
}

static void size_queues(const TaskSystem *system, const TaskTiming *timings, uint64_t *depths) {
  const Sizing *sizing = system->context;
  Arena *arena = arena_create();
  Run run = {system, sizing, NEW_ARRAY(arena, Runner, system->tasks.count),
             NEW_ARRAY(arena, Fill, sizing->queues.count)};
  bool has_choice = false;
  for (uint32_t number = 0; number < sizing->queues.count; number++) {
    const Queue *queue = &sizing->queues.items[number];
    const Link *link = &system->links.items[queue->link];
    uint64_t depth = queue->wish ? link->depth : queue->least;
    run.fills[number] = (Fill){link->initial_count, depth - link->initial_count, depth};
    has_choice |= sizing->is_on_cycle[number] && queue->is_bulk && !queue->wish;
  }
  bool is_traced = has_choice && run_traces(arena, &run, timings);
  uint64_t held = 0;
  for (uint32_t task = 0; task < system->tasks.count; task++)
    held += timings[task].under_way + 2 * SLACK;
  for (uint32_t number = 0; number < sizing->queues.count; number++) {
    const Queue *queue = &sizing->queues.items[number];
    uint64_t needed = is_traced                              ? run.fills[number].depth + SLACK
                      : sizing->is_in_step && queue->is_bulk ? held
                                                             : queue->safe;
    needed = queue->safe && queue->is_bulk ? MIN(needed, queue->safe) : needed;
    depths[queue->link] =
        depth_for(system, queue, sizing->is_on_cycle[number] ? needed : queue->least);
  }
  arena_destroy(arena);
}

void prepare_depths(const Splitter *splitter) {
  Sizing *sizing = NEW(splitter->arena, Sizing);
  sizing->queues = splitter->queues;
  sizing->is_on_cycle = NEW_ARRAY(splitter->arena, bool, sizing->queues.count);
  for (uint32_t number = 0; number < sizing->queues.count; number++)
    sizing->is_on_cycle[number] = lies_on_cycle(sizing->queues, &sizing->queues.items[number]);
  sizing->is_in_step = are_in_step(splitter, sizing->is_on_cycle);
  splitter->system->context = sizing;
  splitter->system->size_links = size_queues;
}
