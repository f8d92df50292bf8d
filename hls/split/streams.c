// A stream variable becomes a queue where one task writes it and then another reads it.
#include "analysis/stream_variables.h"
#include "opt/edit.h"
#include "split/course.h"
#include "split/splitter.h"
#include "support/text.h"

struct StreamRoute {
  MemoryId stream;
  NodeVector writes, reads;
  uint64_t words; // the most that are written before all are read; zero where unknown
  BlockId end;
  bool lasts;
};

static bool join_all_users(Splitter *splitter, MemoryId stream, const char *reason) {
  NodeVector accesses = splitter->accesses[stream];
  reason = text_format(splitter->arena, "the stream '%s' %s",
                       graph_memory(splitter->graph, stream)->name, reason);
  FOR_EACH (access, accesses)
    join_tasks(splitter, task_of(splitter, accesses.items[0]), task_of(splitter, *access), reason);
  return false;
}

static bool join_side(Splitter *splitter, MemoryId stream, NodeVector accesses, const char *verb) {
  FOR_EACH (access, accesses)
    if (task_of(splitter, *access) != task_of(splitter, accesses.items[0])) {
      join_tasks(splitter, task_of(splitter, *access), task_of(splitter, accesses.items[0]),
                 text_format(splitter->arena, "both %s the stream '%s'", verb,
                             graph_memory(splitter->graph, stream)->name));
      return false;
    }
  return true;
}

// Returns what keeps it from being a queue, or NULL.
static const char *sort_accesses(const Splitter *splitter, StreamRoute *route) {
  const Graph *graph = splitter->graph;
  const char *fault = NULL;
  bool is_over = false;
  FOR_EACH (access, splitter->accesses[route->stream]) {
    if (node_empties_stream(graph, *access)) {
      is_over = route->writes.count;
      continue;
    }
    bool is_write = node_opcode(graph, *access) == OP_STORE;
    if (node_is_probe(graph, *access))
      fault = "is asked whether it is empty, and the answer must not hang on timing";
    else if (is_write && route->reads.count)
      fault = "is read before all of it is written";
    else if (is_over)
      fault = "is emptied while in use";
    PUSH(splitter->scratch, is_write ? &route->writes : &route->reads, *access);
  }
  return fault;
}

// Zero unless each is sure.
static uint64_t count_events(Splitter *splitter, NodeVector accesses, BlockId reference) {
  Trace trace = trace_of(splitter, accesses, reference);
  return trace_is_sure(&trace) ? trace.length : 0;
}

// Whether it may be emptied between two accesses that lie in one run of the loop `life`.
static bool is_emptied_midway(const Splitter *splitter, const StreamRoute *route,
                              const Loop *life) {
  const Graph *graph = splitter->graph;
  const LoopForest *forest = &splitter->outline.forest;
  FOR_EACH (access, splitter->accesses[route->stream]) {
    if (!node_empties_stream(graph, *access))
      continue;
    for (const Loop *loop = forest->innermost[graph_node(graph, *access)->block];
         loop && loop != life; loop = loop->parent) {
      if (life && loop_contains(forest, loop, life->header))
        break;
      if (loop_contains(forest, loop, graph_node(graph, route->writes.items[0])->block) ||
          loop_contains(forest, loop, graph_node(graph, LAST(route->reads))->block))
        return true;
    }
  }
  return false;
}

// The block that ends each run of a loop of the glue, or of the call; else NO_BLOCK.
static BlockId last_block_of(const Outline *outline, const Loop *loop) {
  if (!loop)
    return outline->last;
  BlockId latch = loop_latch(outline->graph, loop);
  return outline->nest_of[loop->header] == NO_NEST && run_by_turns(outline, loop->header, latch)
             ? latch
             : NO_BLOCK;
}

// For a stream from which every word that is written is read.
static bool plan_balance(Splitter *splitter, StreamRoute *route) {
  const Outline *outline = &splitter->outline;
  BlockId reference = anchor_of(outline, route->writes.items[0]);
  if (is_emptied_midway(splitter, route, outline->forest.innermost[reference]))
    return false;
  route->words = count_events(splitter, route->writes, reference);
  if (route->words)
    return route->words == count_events(splitter, route->reads, reference);
  BlockId loop = graph_node(splitter->graph, route->writes.items[0])->block;
  route->words = graph_block(splitter->graph, loop)->loop.trip_bound;
  route->words = route->words <= MOST_STREAM_WORDS ? route->words : 0;
  return happen_equally_often(outline, route->writes, route->reads);
}

// For a stream in which words may be left. They are dropped when its life ends.
static bool plan_leftovers(const Splitter *splitter, StreamRoute *route) {
  const Graph *graph = splitter->graph;
  const LoopForest *forest = &splitter->outline.forest;
  const Memory *stream = graph_memory(graph, route->stream);
  NodeVector accesses = splitter->accesses[route->stream];
  NodeId beginning = stream_beginning(forest, accesses);
  route->words = stream_word_bound(forest, route->stream, accesses);
  route->lasts = !beginning && stream->kind == MEMORY_STATIC;
  if (route->lasts)
    return accesses.count == route->writes.count + route->reads.count;
  const Loop *life = beginning ? forest->innermost[graph_node(graph, beginning)->block] : NULL;
  route->end = last_block_of(&splitter->outline, life);
  return route->end != NO_BLOCK && stream->width < MAXIMUM_WIDTH &&
         !is_emptied_midway(splitter, route, life);
}

bool plan_stream(Splitter *splitter, MemoryId stream, StreamRoute **planned) {
  StreamRoute *route = NEW(splitter->scratch, StreamRoute);
  *route = (StreamRoute){.stream = stream, .end = NO_BLOCK};
  *planned = NULL;
  if (!has_several_users(splitter, stream))
    return true;
  const char *fault = sort_accesses(splitter, route);
  if (!join_side(splitter, stream, route->writes, "write") ||
      !join_side(splitter, stream, route->reads, "read"))
    return false;
  if (!fault &&
      (!route->writes.count || !route->reads.count ||
       task_of(splitter, route->writes.items[0]) == task_of(splitter, LAST(route->reads))))
    fault = "is emptied by one and used by the other";
  if (fault)
    return join_all_users(splitter, stream, fault);
  if (!plan_balance(splitter, route) && !plan_leftovers(splitter, route))
    return join_all_users(splitter, stream, "may be left with words at more than one place");
  *planned = route;
  return true;
}

void build_stream(Splitter *splitter, const StreamRoute *route) {
  Graph *graph = splitter->graph;
  uint32_t number = add_bulk_queue(splitter, route->stream, route->writes, route->reads,
                                   route->words, route->end);
  Queue *queue = &splitter->queues.items[number];
  if (route->lasts)
    splitter->system->links.items[queue->link].purpose = "what a call leaves in it must fit";
  copy_stores_to(splitter, queue, route->writes);
  take_loads_from(splitter, queue, route->reads);
  FOR_EACH (access, splitter->accesses[route->stream])
    cancel_effect(graph, *access);
  const Directive *wish = stream_wish(graph, route->stream);
  bool wants_buffer = wish && wish_is_for_buffer(wish);
  judge_wish(splitter, route->stream, !wants_buffer,
             wants_buffer ? "STREAM is not met: a stream is always a FIFO" : "a FIFO");
}
