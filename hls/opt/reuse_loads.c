// Loads that trail one another become one. Its words pass through line buffers, for the rows behind
// it, and through a sliding window of registers, for the columns.
#include "analysis/banking.h"
#include "analysis/loop_accesses.h"
#include "analysis/streams.h"
#include "opt/build_linear.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "opt/warm_up.h"
#include "support/number.h"
#include "support/text.h"

enum { LONGEST_LINE = 1 << 16 };

typedef enum { REUSE_ROWS, REUSE_COLUMNS, REUSE_NOTHING } ReuseLimit;

// What is to be done to one loop.
typedef struct {
  const Loop *loop;
  StreamVector streams;
  uint32_t rows, columns; // that it and the loop around it take to warm up
  double cycles;          // that the ports then need, for one row
} Reuse;

static bool may_span_rows(const LoopForest *forest, const Loop *loop) {
  return loop->parent && nest_is_rectangular(forest, loop->parent) &&
         loop_can_warm_up(forest, loop->parent) &&
         loop_facts(forest->graph, loop)->trip_count <= LONGEST_LINE;
}

static uint64_t port_turns(uint32_t accesses) { return MAX(divide_up(accesses, ARRAY_PORTS), 1U); }

static Reuse plan_reuse(Linearity *linearity, const Loop *loop, ReuseLimit limit) {
  const LoopForest *forest = linearity->forest;
  const Graph *graph = forest->graph;
  bool spans_rows = limit == REUSE_ROWS;
  const NodeVector *own = loop_accesses(linearity->arena, forest, loop);
  const NodeVector *around =
      spans_rows ? loop_accesses(linearity->arena, forest, loop->parent) : own;
  Reuse reuse = {.loop = loop};
  uint64_t turns = 1;
  for (MemoryId memory = 0; memory < graph->memories.count; memory++) {
    uint32_t left = own[memory].count;
    if (left <= ARRAY_PORTS || !memory_has_few_ports(graph_memory(graph, memory)))
      continue;
    StreamVector streams = limit == REUSE_NOTHING
                               ? (StreamVector){0}
                               : find_streams(linearity, loop, around[memory], spans_rows);
    FOR_EACH (stream, streams) {
      PUSH(linearity->arena, &reuse.streams, *stream);
      reuse.rows = MAX(reuse.rows, stream->rows);
      reuse.columns = MAX(reuse.columns, stream->columns);
      left -= stream->taps.count - 1;
    }
    turns = MAX(turns, port_turns(left));
  }
  reuse.cycles = (double)turns * (loop_facts(graph, loop)->likely_trips + reuse.columns);
  if (reuse.rows)
    reuse.cycles *= 1 + reuse.rows / loop_facts(graph, loop->parent)->likely_trips;
  return reuse;
}

static Reuse best_reuse(const Optimizer *optimizer, Linearity *linearity, const Loop *loop) {
  const double least_gain = 0.9;
  ReuseLimit limit =
      optimizer->plan->spending <= SPEND_ON_MEMORIES && may_span_rows(linearity->forest, loop)
          ? REUSE_ROWS
          : REUSE_COLUMNS;
  Reuse best = plan_reuse(linearity, loop, REUSE_NOTHING);
  for (ReuseLimit more = REUSE_NOTHING; more-- > limit;) {
    Reuse next = plan_reuse(linearity, loop, more);
    best = next.cycles < least_gain * best.cycles ? next : best;
  }
  return best;
}

// The word that went in one row ago.
static NodeId through_line_buffer(Optimizer *optimizer, Builder *builder, const Loop *loop,
                                  const Stream *stream, NodeId word) {
  Graph *graph = builder->graph;
  const Memory *source = graph_memory(graph, stream->memory);
  MemoryId line = graph_add_memory(
      graph, (Memory){.name = text_format(optimizer->arena, "%s_line", source->name),
                      .kind = MEMORY_LOCAL,
                      .width = source->width,
                      .length = loop_facts(graph, loop)->trip_count,
                      .location = source->location});
  NodeId always = build_bit(builder, true), column = loop_counter(graph, loop, 1);
  NodeId older = build_load(builder, line, always, column);
  build_store(builder, line, always, column, word);
  return older;
}

static NodeId read_stream(Builder *builder, const LoopForest *forest, const Reuse *reuse,
                          const Stream *stream, NodeId counter) {
  Linear index = stream->index;
  int64_t lead =
      (int64_t)reuse->columns * linear_stride(&index, reuse->loop) +
      (reuse->rows ? (int64_t)reuse->rows * linear_stride(&index, reuse->loop->parent) : 0);
  index.constant = (int32_t)(index.constant - lead);
  NodeId is_wanted = build_bit(builder, true);
  if (counter && !memory_allows_speculation(graph_memory(builder->graph, stream->memory)))
    is_wanted = build_not(
        builder, build_immediate(builder, OP_LESS, counter, reuse->columns - stream->columns));
  return build_load(builder, stream->memory, is_wanted, build_linear(builder, forest, &index));
}

static void build_stream(Optimizer *optimizer, const LoopForest *forest, const Reuse *reuse,
                         const Stream *stream, NodeId counter) {
  Graph *graph = optimizer->graph;
  const Loop *loop = reuse->loop;
  Builder builder = {graph, loop->header, graph_node(graph, stream->taps.items[0].load)->location};
  const char *name =
      text_format(optimizer->arena, "%s_window", graph_memory(graph, stream->memory)->name);
  NodeVector *window = NEW_ARRAY(optimizer->scratch, NodeVector, stream->rows + 1);
  NodeId word = read_stream(&builder, forest, reuse, stream, counter);
  for (uint32_t row = 0; row <= stream->rows; row++) {
    word = row ? through_line_buffer(optimizer, &builder, loop, stream, word) : word;
    PUSH(optimizer->scratch, &window[row], word);
  }
  FOR_EACH (tap, stream->taps) {
    NodeVector *row = &window[tap->rows];
    while (row->count <= tap->columns)
      PUSH(optimizer->scratch, row, delay_by_iteration(&builder, loop, LAST(*row), name));
    graph_replace(graph, tap->load, row->items[tap->columns]);
  }
}

// Warming up changes what a loop's counter means, so all is planned before anything is changed.
bool reuse_loads(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  if (optimizer->plan->spending > SPEND_ON_WINDOWS)
    return false;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  Linearity linearity = linearity_begin(optimizer->scratch, &forest);
  VECTOR(Reuse) planned = {0};
  FOR_EACH (loop, forest.loops) {
    if (!loop_is_single(*loop) || !loop_can_warm_up(&forest, *loop))
      continue;
    Reuse reuse = best_reuse(optimizer, &linearity, *loop);
    if (reuse.streams.count)
      PUSH(optimizer->scratch, &planned, reuse);
  }
  FOR_EACH (reuse, planned) {
    if (reuse->rows)
      warm_up(graph, reuse->loop->parent, reuse->rows);
    NodeId counter = reuse->columns ? warm_up(graph, reuse->loop, reuse->columns) : NO_NODE;
    FOR_EACH (stream, reuse->streams)
      build_stream(optimizer, &forest, reuse, stream, counter);
  }
  return planned.count;
}
