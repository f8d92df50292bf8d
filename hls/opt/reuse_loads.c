// Loads that trail one another become one. Its words pass through line buffers, for the rows behind
// it, and through a sliding window of registers, for the columns. A store writes the window too.
#include "analysis/banking.h"
#include "analysis/loop_accesses.h"
#include "analysis/trails.h"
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
  TrailVector trails;
  uint32_t rows, columns;         // that it and the loop around it take to warm up
  double cycles;                  // that the ports then need, for one row
  NodeId row_count, column_count; // of the two loops, once they warm up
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
    bool is_written = accesses_include_store(graph, around[memory]);
    if ((left <= ARRAY_PORTS && !is_written) || !memory_has_few_ports(graph_memory(graph, memory)))
      continue;
    TrailVector trails = find_trails(linearity, loop, own[memory], spans_rows && !is_written);
    FOR_EACH (trail, trails)
      if (limit == REUSE_NOTHING) { // a word takes two cycles through a RAM
        turns = MAX(turns, trail->is_recurrent ? 2U : 1U);
      } else {
        PUSH(linearity->arena, &reuse.trails, *trail);
        reuse.rows = MAX(reuse.rows, trail->rows);
        reuse.columns = MAX(reuse.columns, trail->columns);
        left -= trail->load_count - 1;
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
                                  const Trail *trail, NodeId word) {
  Graph *graph = builder->graph;
  const Memory *source = graph_memory(graph, trail->memory);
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

static NodeId read_trail(Builder *builder, const LoopForest *forest, const Reuse *reuse,
                         const Trail *trail) {
  Linear index = trail->index;
  int64_t lead =
      (int64_t)reuse->columns * linear_stride(&index, reuse->loop) +
      (reuse->rows ? (int64_t)reuse->rows * linear_stride(&index, reuse->loop->parent) : 0);
  index.constant = (int32_t)(index.constant - lead);
  bool is_exact = !memory_allows_speculation(graph_memory(builder->graph, trail->memory));
  NodeId is_early = build_bit(builder, false);
  if (is_exact && reuse->columns)
    is_early =
        build_immediate(builder, OP_LESS, reuse->column_count, reuse->columns - trail->columns);
  if (is_exact && reuse->rows)
    is_early = build_or(builder, is_early,
                        build_immediate(builder, OP_LESS, reuse->row_count, reuse->rows));
  NodeId is_wanted = build_not(builder, is_early);
  return build_load(builder, trail->memory, is_wanted, build_linear(builder, forest, &index));
}

// The trail's word must be read before any of the iteration's stores.
static void move_to_front(Graph *graph, NodeId load) {
  if (node_opcode(graph, load) != OP_LOAD) // a word of a table, at a constant index
    return;
  NodeVector nodes = graph_block(graph, graph_node(graph, load)->block)->nodes;
  NodeId moved = load;
  FOR_EACH (node, nodes) {
    NodeId displaced = *node;
    *node = moved;
    moved = displaced;
    if (moved == load)
      break;
  }
}

// Goes through the taps in the order of the source. The window has a row of words for each row.
static void serve_taps(Arena *arena, Builder *builder, const Trail *trail, NodeId *window) {
  Graph *graph = builder->graph;
  Map places = {0}; // in the window, counting from 1
  FOR_EACH (tap, trail->taps)
    *map_slot(arena, &places, tap->access) = tap->rows * (trail->columns + 1) + tap->columns + 1;
  FOR_EACH (access, graph_block(graph, builder->block)->nodes) {
    uint32_t place = map_get(&places, *access);
    if (place && node_opcode(graph, *access) == OP_LOAD)
      graph_replace(graph, *access, window[place - 1]);
    else if (place)
      window[place - 1] =
          build_select(builder, node_operand(graph, *access, PREDICATE),
                       node_operand(graph, *access, STORED_VALUE), window[place - 1]);
  }
}

static void build_trail(Optimizer *optimizer, const LoopForest *forest, const Reuse *reuse,
                        const Trail *trail) {
  Graph *graph = optimizer->graph;
  const Loop *loop = reuse->loop;
  Builder builder = {graph, loop->header, graph_node(graph, trail->taps.items[0].access)->location};
  const char *name =
      text_format(optimizer->arena, "%s_window", graph_memory(graph, trail->memory)->name);
  uint32_t width = trail->columns + 1, size = (trail->rows + 1) * width;
  NodeId *window = NEW_ARRAY(optimizer->scratch, NodeId, size);
  window[0] = read_trail(&builder, forest, reuse, trail);
  move_to_front(graph, window[0]);
  for (uint32_t place = width; place < size; place += width)
    window[place] = through_line_buffer(optimizer, &builder, loop, trail, window[place - width]);
  uint32_t next_operand = graph_node(graph, loop->back_edges.items[0])->operand_count;
  for (uint32_t place = 0; place < size; place++)
    if (place % width)
      window[place] = delay_by_iteration(&builder, loop, window[place - 1], name);
  serve_taps(optimizer->scratch, &builder, trail, window);
  for (uint32_t place = 0; place < size; place++) // what moves on is what the stores have left
    if (place % width)
      graph_node(graph, loop->back_edges.items[0])->operands[next_operand++] = window[place - 1];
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
    if (reuse.trails.count)
      PUSH(optimizer->scratch, &planned, reuse);
  }
  FOR_EACH (reuse, planned) {
    if (reuse->rows)
      reuse->row_count = warm_up(graph, reuse->loop->parent, reuse->rows);
    if (reuse->columns)
      reuse->column_count = warm_up(graph, reuse->loop, reuse->columns);
    FOR_EACH (trail, reuse->trails)
      build_trail(optimizer, &forest, reuse, trail);
  }
  return planned.count;
}
