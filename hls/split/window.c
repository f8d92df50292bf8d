// The sweep's loops start early and its rows are made as long as the array's, so that the window
// moves by one word in every iteration. The trace then shows how old each load's word is.
#include "split/window.h"

#include "ir/compose.h"
#include "opt/build_linear.h"
#include "opt/warm_up.h"
#include "support/number.h"
#include "support/text.h"

enum {
  MOST_LINES = 16,
  MOST_COLUMNS = 64,
  MOST_TAPS = 1024,
  MOST_READS = 1 << 21,
  ONE_ROW = 1 << 30
};
enum { LONGEST_CHAIN = 16 }; // of registers between two taps of a single loop

// A load reads `count` consecutive words, in as many iterations of one row. All are equally old.
typedef struct {
  NodeId load;
  uint32_t iteration, index, count;
} Read;

typedef VECTOR(Read) ReadVector;

static bool find_written(const Trace *writes, WrittenWords *found) {
  *found = (WrittenWords){.first = writes->stored.items[0].index};
  uint64_t row = found->first;
  uint32_t column = 0;
  FOR_EACH_EVENT (cursor, writes) {
    found->last = trace_event(&cursor).index;
    if (!found->pitch && found->last == row + column)
      found->run++;
    else if (!found->pitch && found->last > row)
      found->pitch = found->last - found->first;
    if (found->pitch && column == found->run) {
      row += found->pitch;
      column = 0;
    }
    if (found->last != row + column++)
      return false;
  }
  return true;
}

static bool is_written(WrittenWords words, const Read *read) {
  return read->index >= words.first && read->index + read->count - 1 <= words.last &&
         (!words.pitch || (read->index - words.first) % words.pitch + read->count <= words.run);
}

static uint32_t trips_of(const Graph *graph, const Loop *loop) {
  return loop ? (uint32_t)loop_facts(graph, loop)->trip_count : 1;
}

// Its idle iterations must end whatever they are given, and each must run the loop of columns.
static bool may_sweep(const Splitter *splitter, Sweep sweep, NodeVector loads) {
  const Graph *graph = splitter->graph;
  const LoopForest *forest = &splitter->outline.forest;
  const Loop *outer = sweep.rows ? sweep.rows : sweep.columns;
  FOR_EACH (block, outer->blocks)
    if (!loop_is_counted(forest, forest->innermost[*block]))
      return false;
  FOR_EACH (load, loads)
    if (!loop_contains(forest, sweep.columns, graph_node(graph, *load)->block))
      return false;
  return loop_can_warm_up(forest, outer) && loop_can_warm_up(forest, sweep.columns) &&
         dominates(&forest->dominators, sweep.columns->header, loop_latch(graph, outer));
}

typedef struct {
  Arena *arena;
  ReadVector reads;
  uint32_t before_row; // the count of reads when the row began
  // These count from 1: the latest read of each load, and of each load and age.
  uint32_t *of_load;
  Map of_age;
} ReadList;

static bool extend_read(const ReadList *list, uint32_t number, uint32_t iteration, uint32_t index) {
  if (number <= list->before_row)
    return false;
  Read *read = &list->reads.items[number - 1];
  if (index - iteration != read->index - read->iteration ||
      iteration > read->iteration + read->count)
    return false;
  read->count = iteration - read->iteration + 1;
  return true;
}

static void add_read(ReadList *list, NodeId load, uint32_t iteration, uint32_t index) {
  if (extend_read(list, list->of_load[load], iteration, index))
    return;
  uint32_t *number = map_slot(list->arena, &list->of_age, pair_key(load, index - iteration));
  if (!extend_read(list, *number, iteration, index)) {
    PUSH(list->arena, &list->reads, (Read){load, iteration, index, 1});
    *number = list->reads.count;
  }
  list->of_load[load] = *number;
}

// Those within the array; none if an index is unknown, or if they are too scattered for a window.
static ReadVector list_reads(Splitter *splitter, NestId nest, MemoryId array, const Loop *columns) {
  const Graph *graph = splitter->graph;
  uint64_t length = graph_memory(graph, array)->length;
  ReadList list = {splitter->scratch,
                   .of_load = NEW_ARRAY(splitter->scratch, uint32_t, graph->nodes.count)};
  uint32_t iteration = UINT32_MAX;
  FOR_EACH_EVENT (cursor, trace_of_nest(splitter, nest)) {
    Event event = trace_event(&cursor);
    if (!event.access && event.index == columns->header &&
        ++iteration % trips_of(graph, columns) == 0)
      list.before_row = list.reads.count;
    if (!event.access || graph_node(graph, event.access)->attribute != array)
      continue;
    if (event.index == UNKNOWN_INDEX || list.reads.count > MOST_READS)
      return (ReadVector){0};
    if (event.index < length)
      add_read(&list, event.access, iteration, event.index);
  }
  return list.reads;
}

// The iteration by which about half of the words are read.
static uint32_t middle_iteration(ReadVector reads) {
  uint64_t left = 0;
  FOR_EACH (read, reads)
    left += read->count;
  const Read *read = reads.items;
  for (left /= 2; left >= read->count; read++)
    left -= read->count;
  return read->iteration + (uint32_t)left;
}

static uint32_t furthest_read(ReadVector reads, uint32_t iteration) {
  uint32_t furthest = 0;
  FOR_EACH (read, reads)
    if (iteration - read->iteration < read->count)
      furthest = MAX(furthest, read->index + (iteration - read->iteration));
  return furthest;
}

// How far the reads move from a row in the middle to the next; zero where that is no pitch.
static uint32_t find_pitch(ReadVector reads, uint32_t columns) {
  uint32_t middle = middle_iteration(reads);
  middle -= middle >= columns ? columns : 0;
  uint32_t pitch = furthest_read(reads, middle + columns) - furthest_read(reads, middle);
  return pitch >= columns && pitch <= 2 * columns ? pitch : 0;
}

// How far the window has moved by an iteration.
static int64_t moves_by(uint32_t iteration, uint32_t columns, uint32_t pitch) {
  return (int64_t)(iteration / columns) * pitch + iteration % columns;
}

// The least at which no word comes too late, none is left in the queue, and no tap lies at the far
// end of a line.
static int64_t find_lead(const Graph *graph, Sweep sweep, ReadVector reads, WrittenWords written) {
  uint32_t columns = trips_of(graph, sweep.columns), pitch = sweep.pitch;
  int64_t lead = INT32_MIN, shift = 0;
  FOR_EACH (read, reads)
    lead = MAX(lead, read->index - moves_by(read->iteration, columns, pitch));
  FOR_EACH (read, reads) {
    int64_t column = (moves_by(read->iteration, columns, pitch) + lead - read->index) % pitch;
    shift = column > pitch / 2 ? MAX(shift, pitch - column) : shift;
  }
  lead += shift;
  int64_t left =
      written.last - lead - moves_by(columns * trips_of(graph, sweep.rows) - 1, columns, pitch);
  if (left > 0)
    lead += !sweep.rows || left <= 2 ? left : (int64_t)divide_up((uint64_t)left, pitch) * pitch;
  return lead;
}

// Also gives the lowest index that must pass through the window.
static bool find_taps(Splitter *splitter, Window *window, Sweep sweep, ReadVector reads,
                      uint32_t *lowest) {
  uint32_t columns = trips_of(splitter->graph, sweep.columns);
  // A window on most of the array is larger than a buffer, and hardly faster.
  int64_t oldest = (int64_t)(window->written.last - window->written.first) * 3 / 4;
  Map is_found = {0};
  *lowest = window->written.first;
  FOR_EACH (read, reads) {
    int64_t age = moves_by(read->iteration, columns, sweep.pitch) + window->lead - read->index;
    if (age / sweep.pitch > MOST_LINES || (sweep.rows && age % sweep.pitch > MOST_COLUMNS) ||
        age > oldest || window->taps.count > MOST_TAPS)
      return false;
    if (!(*map_slot(splitter->scratch, &is_found, pair_key(read->load, (uint32_t)age)))++)
      PUSH(splitter->scratch, &window->taps, (WindowTap){read->load, (uint32_t)age});
    window->reads_unwritten |= !is_written(window->written, read);
    *lowest = MIN(*lowest, read->index);
  }
  return true;
}

static bool starts_as_zeros(const Memory *array) {
  uint64_t limbs = array->contents ? array->length * words_for_width(array->width) : 0;
  while (limbs && !array->contents[limbs - 1])
    limbs--;
  return !limbs;
}

static bool fit_window(Splitter *splitter, Window *window, MemoryId array, Sweep sweep,
                       NodeVector loads) {
  const Graph *graph = splitter->graph;
  Sweep *agreed = &splitter->sweeps[window->nest];
  if ((agreed->columns && agreed->columns != sweep.columns) || !may_sweep(splitter, sweep, loads))
    return false;
  ReadVector reads = list_reads(splitter, window->nest, array, sweep.columns);
  uint32_t columns = trips_of(graph, sweep.columns), lowest;
  sweep.pitch = !reads.count ? 0 : sweep.rows ? find_pitch(reads, columns) : ONE_ROW;
  if (!sweep.pitch || (agreed->columns && agreed->pitch != sweep.pitch) ||
      (window->written.pitch && window->written.pitch != sweep.pitch))
    return false;
  window->lead = find_lead(graph, sweep, reads, window->written);
  if (!find_taps(splitter, window, sweep, reads, &lowest) ||
      (window->reads_unwritten && !starts_as_zeros(graph_memory(graph, array))))
    return false;
  uint32_t early = (uint32_t)MAX(window->lead - lowest, 0);
  sweep.early_columns = sweep.rows ? sweep.pitch - columns : MAX(early, agreed->early_columns);
  early -= MIN(early, sweep.early_columns);
  sweep.early_rows = MAX((uint32_t)divide_up(early, sweep.pitch), agreed->early_rows);
  *agreed = sweep;
  return true;
}

Window *plan_window(Splitter *splitter, MemoryId array, const Trace *writes, NodeVector loads) {
  Window *window = NEW(splitter->scratch, Window);
  window->nest = splitter->outline.nest_of[graph_node(splitter->graph, loads.items[0])->block];
  if (window->nest == NO_NEST || !find_written(writes, &window->written))
    return NULL;
  const Loop *outer = splitter->outline.nests.items[window->nest].loop;
  const Window blank = *window;
  FOR_EACH (inner, outer->children) {
    if (fit_window(splitter, window, array, (Sweep){.columns = *inner, .rows = outer}, loads))
      return window;
    *window = blank;
  }
  return fit_window(splitter, window, array, (Sweep){.columns = outer}, loads) ? window : NULL;
}

void begin_sweeps(Splitter *splitter) {
  Graph *graph = splitter->graph;
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++) {
    Sweep *sweep = &splitter->sweeps[nest];
    if (!sweep->columns)
      continue;
    if (sweep->early_rows)
      warm_up(graph, sweep->rows, sweep->early_rows);
    sweep->position = sweep->column = sweep->early_columns
                                          ? warm_up(graph, sweep->columns, sweep->early_columns)
                                          : add_counter(graph, sweep->columns, 1);
    Builder builder = {graph, sweep->columns->header, NOWHERE};
    if (sweep->rows)
      sweep->position = build_binary(&builder, OP_ADD, sweep->column,
                                     add_counter(graph, sweep->rows, sweep->pitch));
  }
}

// Whether a counter that runs from zero to `most` is one of `count` values from `first` on.
static NodeId is_within(Builder *builder, NodeId counter, int64_t most, int64_t first,
                        int64_t count) {
  NodeId is_early =
      first > 0 ? build_immediate(builder, OP_LESS, counter, first) : build_bit(builder, false);
  NodeId is_in_time = first + count > most
                          ? build_bit(builder, true)
                          : build_immediate(builder, OP_LESS, counter, MAX(first + count, 0));
  return build_and(builder, build_not(builder, is_early), is_in_time);
}

// `start` is the index of the word that the first idle iteration would take.
static NodeId is_word_due(Builder *builder, const Sweep *sweep, WrittenWords words, int64_t start) {
  int64_t pitch = sweep->pitch, first = words.first - start;
  int64_t moves =
      (int64_t)trips_of(builder->graph, sweep->rows) * trips_of(builder->graph, sweep->columns);
  NodeId is_due =
      is_within(builder, sweep->position, moves - 1, first, words.last - words.first + 1);
  if (!words.pitch)
    return is_due;
  NodeId in_run = is_within(builder, sweep->column, pitch - 1, first % pitch, words.run);
  NodeId in_run_before =
      is_within(builder, sweep->column, pitch - 1, first % pitch - pitch, words.run);
  return build_and(builder, is_due, build_or(builder, in_run, in_run_before));
}

typedef struct {
  Splitter *splitter;
  Builder *builder;
  const Sweep *sweep;
  Memory source;
  Map words; // by their ages
} Delayer;

// Gives the word that went in so many iterations ago, by way of a register or a RAM.
static NodeId delay(const Delayer *delayer, NodeId word, uint32_t iterations) {
  Builder *builder = delayer->builder;
  const Sweep *sweep = delayer->sweep;
  bool is_ring = iterations > 1 && iterations != sweep->pitch;
  Memory memory = {.name = text_format(delayer->splitter->arena, "%s_%s", delayer->source.name,
                                       iterations > 1 ? "line" : "window"),
                   .width = delayer->source.width,
                   .length = is_ring ? UINT64_C(1) << index_width(iterations + 1) : iterations,
                   .location = delayer->source.location};
  NodeId in = iterations > 1 ? sweep->column : build_constant(builder, INDEX_WIDTH, 0), out = in;
  if (is_ring) {
    out = build_immediate(builder, OP_AND, build_immediate(builder, OP_SUBTRACT, in, iterations),
                          (int64_t)memory.length - 1);
    in = build_immediate(builder, OP_AND, in, (int64_t)memory.length - 1);
  }
  MemoryId id = graph_add_memory(builder->graph, memory);
  NodeId older = build_load(builder, id, build_bit(builder, true), out);
  build_store(builder, id, build_bit(builder, true), in, word);
  return older;
}

// The least age of a tap that is more than this and on the same line; else zero.
static uint32_t next_age(const Window *window, uint32_t age, uint32_t pitch) {
  uint32_t next = 0;
  FOR_EACH (tap, window->taps)
    if (tap->age > age && tap->age / pitch == age / pitch && (!next || tap->age < next))
      next = tap->age;
  return next;
}

static void delay_along_line(Delayer *delayer, const Window *window, NodeId word, uint32_t age) {
  *map_slot(delayer->splitter->scratch, &delayer->words, age) = word;
  for (uint32_t next; (next = next_age(window, age, delayer->sweep->pitch));) {
    while (age < next) {
      uint32_t step = next - age > LONGEST_CHAIN && !delayer->sweep->rows ? next - age : 1;
      word = delay(delayer, word, step);
      age += step;
    }
    *map_slot(delayer->splitter->scratch, &delayer->words, age) = word;
  }
}

static void delay_words(Delayer *delayer, const Window *window, NodeId word) {
  uint32_t pitch = delayer->sweep->pitch, lines = 0;
  FOR_EACH (tap, window->taps)
    lines = MAX(lines, tap->age / pitch);
  for (uint32_t line = 0; line <= lines; line++) {
    word = line ? delay(delayer, word, pitch) : word;
    delay_along_line(delayer, window, word, line * pitch);
  }
}

// The fewest low bits that tell the ages of a load's words apart.
static uint32_t telling_width(const Window *window, NodeId load) {
  uint32_t width = 1;
  FOR_EACH (tap, window->taps)
    for (const WindowTap *other = window->taps.items; tap->load == load && other < tap; other++)
      if (other->load == load)
        width = MAX(width, trailing_zeros(tap->age ^ other->age) + 1);
  return width;
}

static void serve_load(Splitter *splitter, const Window *window, const Map *words, NodeId newest,
                       NodeId load) {
  Graph *graph = splitter->graph;
  Builder builder = {graph, graph_node(graph, load)->block, graph_node(graph, load)->location};
  uint32_t width = telling_width(window, load);
  NodeId age = build_binary(&builder, OP_SUBTRACT, build_slice(&builder, newest, 0, width),
                            build_resize(&builder, node_operand(graph, load, INDEX), width, false));
  ChoiceVector choices = {0};
  FOR_EACH (tap, window->taps)
    if (tap->load == load)
      PUSH(splitter->scratch, &choices,
           (Choice){build_binary(&builder, OP_EQUAL, age,
                                 build_constant(&builder, width, tap->age & low_mask(width))),
                    map_get(words, tap->age)});
  graph_replace(graph, load,
                choices.count ? build_choice(&builder, choices)
                              : build_constant(&builder, node_width(graph, load), 0));
}

void build_window(Splitter *splitter, const Window *window, const Queue *queue, NodeVector loads) {
  Graph *graph = splitter->graph;
  const Sweep *sweep = &splitter->sweeps[window->nest];
  int64_t start = window->lead - (int64_t)sweep->early_rows * sweep->pitch - sweep->early_columns;
  Insertion first = insert_at(graph, sweep->columns->header, 0);
  Builder *builder = &first.builder;
  NodeId is_due = is_word_due(builder, sweep, window->written, start);
  NodeId word = build_queue_read(builder, queue, is_due);
  if (window->reads_unwritten)
    word = build_select(builder, is_due, word, build_constant(builder, node_width(graph, word), 0));
  Delayer delayer = {splitter, builder, sweep, *graph_memory(graph, queue->head), {0}};
  delay_words(&delayer, window, word);
  NodeId newest = build_immediate(builder, OP_ADD, sweep->position, start);
  insertion_end(splitter, first, queue->to);
  FOR_EACH (load, loads)
    serve_load(splitter, window, &delayer.words, newest, *load);
}
