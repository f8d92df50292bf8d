// The task that has one argument of the top. It fills the feeders' banks from it, and then copies
// the drains' banks to it. So an array that is updated in place is read before it is written.
#include "support/number.h"
#include "support/text.h"
#include "systolic/array_parts.h"

typedef struct {
  const ArrayParts *parts;
  TaskMaker maker;
  uint32_t argument;
  MemoryId memory; // of the argument, or a word for the result
  NodeId phase;    // within a loop over phases; else NO_NODE
  NodeId token;    // the last that was taken
} Mover;

// A way through some of the words of a feed or a drain, one in each iteration.
typedef struct {
  const Traffic *traffic;
  const Banks *banks;
  Span span;
  NodeId counters[COUNTER_COUNT];
} Scan;

static CountedLoop begin_scan(Mover *mover, Scan *scan, const char *name) {
  const Fold *fold = &mover->parts->fold;
  Counter phased = fold->streams ? COUNTER_STEP : COUNTER_TILE_ROW;
  if (mover->phase) {
    scan->span.first[phased] = 0;
    scan->span.count[phased] = fold->streams ? PHASE_STEPS : 1;
  }
  uint64_t trips = 1;
  for (uint32_t counter = 0; counter < COUNTER_COUNT; counter++)
    trips *= (uint64_t)scan->span.count[counter];
  CountedLoop loop = loop_begin(&mover->maker, name, trips);
  Odometer odometer =
      loop_add_odometer(&mover->maker, &loop, &scan->span, build_bit(&mover->maker.builder, true));
  for (uint32_t counter = 0; counter < COUNTER_COUNT; counter++)
    scan->counters[counter] = odometer.values[counter];
  if (mover->phase) {
    scan->span.count[phased] *= fold->phases;
    scan->counters[phased] =
        fold->streams ? build_concat(&mover->maker.builder, mover->phase, odometer.values[phased])
                      : mover->phase;
  }
  return loop;
}

static NodeId is_at_word(Mover *mover, const Scan *scan) {
  Builder *builder = &mover->maker.builder;
  NodeId all = build_bit(builder, true);
  FOR_EACH (test, scan->traffic->words)
    all = build_and(builder, all,
                    build_test(builder, fold_form(&mover->parts->fold, test->form),
                               test->is_equality, &scan->span, scan->counters));
  return all;
}

static NodeId is_at_cell(Mover *mover, const Scan *scan, Cell cell) {
  Builder *builder = &mover->maker.builder;
  NodeId both = build_bit(builder, true);
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    CounterForm form = {.constant = -cell.at[axis]};
    form.of[COUNTER_ROW + axis] = 1;
    both = build_and(builder, both, build_test(builder, form, true, &scan->span, scan->counters));
  }
  return both;
}

static NodeId element_of(Mover *mover, const Scan *scan) {
  return build_form(&mover->maker.builder, fold_form(&mover->parts->fold, scan->traffic->element),
                    &scan->span, scan->counters, INDEX_WIDTH);
}

static NodeId address_of(Mover *mover, const Scan *scan) {
  Builder *builder = &mover->maker.builder;
  return as_index(builder, build_form(builder, scan->banks->address, &scan->span, scan->counters,
                                      index_width(scan->banks->length)));
}

static void feed_word(Mover *mover, const Scan *scan) {
  Builder *builder = &mover->maker.builder;
  const Fold *fold = &mover->parts->fold;
  NodeId exists = is_at_word(mover, scan);
  NodeId word = build_load(builder, mover->memory, exists, element_of(mover, scan));
  for (uint32_t cell = 0; word && cell < fold_cell_count(fold); cell++) {
    uint32_t link = scan->banks->links[cell];
    NodeId is_due =
        link ? build_and(builder, exists, is_at_cell(mover, scan, fold_cell(fold, cell))) : NO_NODE;
    if (is_due && !node_is_value(builder->graph, is_due, 0))
      build_store(builder, task_memory(&mover->maker, (Tie){TIE_LINK, link - 1}, true), is_due,
                  address_of(mover, scan), word);
  }
}

// Each port of the argument serves half of the banks.
static void feed(Mover *mover, const Traffic *traffic, const Banks *banks) {
  Scan scan = {traffic, banks, .span = banks->span};
  int64_t *counts = scan.span.count;
  Counter halved = counts[COUNTER_ROW] >= counts[COUNTER_COLUMN] ? COUNTER_ROW : COUNTER_COLUMN;
  const Argument *argument = &mover->parts->tasks->interface->arguments.items[mover->argument];
  bool has_halves = counts[halved] > 1 && argument_ram_ports(argument) > 1;
  counts[halved] = has_halves ? (counts[halved] + 1) / 2 : counts[halved];
  CountedLoop loop = begin_scan(mover, &scan, "feed");
  feed_word(mover, &scan);
  if (has_halves) {
    scan.span.first[halved] += counts[halved];
    feed_word(mover, &scan);
  }
  loop_end(&mover->maker, &loop);
}

// Loop registers between the banks and the argument. Each level chooses among a few words, so that
// no path grows with the array.
typedef struct {
  NodeVector words; // by `choice`; NO_NODE for a cell without a bank
  NodeId choice, is_due, element;
} Funnel;

static uint32_t counter_width(const Builder *builder, NodeId counter) {
  return counter ? node_width(builder->graph, counter) : 0;
}

static Funnel read_banks(Mover *mover, const Scan *scan, NodeId address) {
  Builder *builder = &mover->maker.builder;
  const Fold *fold = &mover->parts->fold;
  NodeId row = scan->counters[COUNTER_ROW], column = scan->counters[COUNTER_COLUMN];
  uint32_t low_width = counter_width(builder, column);
  uint32_t count = 1U << (counter_width(builder, row) + low_width);
  Funnel funnel = {{NEW_ARRAY(mover->maker.arena, NodeId, count), count, count},
                   row && column ? build_concat(builder, row, column) : MAX(row, column),
                   is_at_word(mover, scan),
                   element_of(mover, scan)};
  for (uint32_t index = 0; index < count; index++) {
    Cell cell = {{scan->span.first[COUNTER_ROW] + (index >> low_width),
                  scan->span.first[COUNTER_COLUMN] + (index & (uint32_t)low_mask(low_width))}};
    bool exists = cell.at[AXIS_ROW] < fold->cells[AXIS_ROW] &&
                  cell.at[AXIS_COLUMN] < fold->cells[AXIS_COLUMN];
    uint32_t link = exists ? scan->banks->links[fold_cell_number(fold, cell)] : 0;
    if (link)
      funnel.words.items[index] =
          build_load(builder, task_memory(&mover->maker, (Tie){TIE_LINK, link - 1}, false),
                     build_bit(builder, true), address);
  }
  return funnel;
}

static void narrow_funnel(Mover *mover, CountedLoop *loop, Funnel *funnel) {
  enum { BITS_A_LEVEL = 2 };
  TaskMaker *maker = &mover->maker;
  Builder *builder = &maker->builder;
  uint32_t width = node_width(builder->graph, funnel->choice), bits = MIN(width, BITS_A_LEVEL);
  NodeId *words = funnel->words.items;
  for (uint32_t bit = 0; bit < bits; bit++) {
    funnel->words.count /= 2;
    for (size_t pair = 0; pair < funnel->words.count; pair++) {
      NodeId even = words[2 * pair], odd = words[(2 * pair) + 1];
      words[pair] =
          even && odd
              ? build_select(builder, build_slice(builder, funnel->choice, bit, 1), odd, even)
              : MAX(even, odd);
    }
  }
  FOR_EACH (word, funnel->words)
    *word = *word ? loop_delay(maker, loop, *word, "word") : NO_NODE;
  if (width > bits)
    funnel->choice =
        loop_delay(maker, loop, build_slice(builder, funnel->choice, bits, width - bits), "choice");
  funnel->is_due = loop_delay(maker, loop, funnel->is_due, "is_due");
  funnel->element = loop_delay(maker, loop, funnel->element, "element");
  loop->trips++;
}

static void drain(Mover *mover, const Traffic *traffic, const Banks *banks) {
  Builder *builder = &mover->maker.builder;
  Scan scan = {traffic, banks, .span = banks->span};
  CountedLoop loop = begin_scan(mover, &scan, "drain");
  Funnel funnel =
      read_banks(mover, &scan, build_after_token(builder, address_of(mover, &scan), mover->token));
  while (funnel.words.count > 1)
    narrow_funnel(mover, &loop, &funnel);
  ASSERT(funnel.words.items[0]);
  build_store(builder, mover->memory, funnel.is_due, funnel.element, funnel.words.items[0]);
  loop_end(&mover->maker, &loop);
}

static bool is_due_now(const Mover *mover, const Traffic *traffic) {
  return traffic->variable->argument == mover->argument &&
         fold_moves_in_phases(&mover->parts->fold, traffic) == (mover->phase != NO_NODE);
}

static void feed_due(Mover *mover, uint32_t queue) {
  const ArrayParts *parts = mover->parts;
  for (uint32_t index = 0; index < parts->program->feeds.count; index++)
    if (is_due_now(mover, &parts->program->feeds.items[index]))
      feed(mover, &parts->program->feeds.items[index], &parts->of_feed[index]);
  task_put_token(&mover->maker, queue, build_bit(&mover->maker.builder, true));
}

static void drain_due(Mover *mover) {
  const ArrayParts *parts = mover->parts;
  for (uint32_t index = 0; index < parts->program->drains.count; index++)
    if (is_due_now(mover, &parts->program->drains.items[index].traffic))
      drain(mover, &parts->program->drains.items[index].traffic, &parts->of_drain[index]);
}

static void drain_phase(Mover *mover, uint32_t queue) {
  mover->token = task_take_token(&mover->maker, queue, build_bit(&mover->maker.builder, true));
  drain_due(mover);
}

static void for_each_phase(Mover *mover, void (*move)(Mover *, uint32_t queue), uint32_t queue) {
  CountedLoop loop = loop_begin(&mover->maker, "phases", (uint64_t)mover->parts->fold.phases);
  mover->phase = loop.count;
  move(mover, queue);
  mover->phase = NO_NODE;
  loop_end(&mover->maker, &loop);
}

void add_mover(const ArrayParts *parts, uint32_t argument) {
  const Interface *top = parts->tasks->interface;
  Handover handover = parts->handovers[argument];
  bool is_result = argument == top->arguments.count, drains = handover.computed != NO_QUEUE;
  if (!drains && handover.fed == NO_QUEUE && handover.streamed == NO_QUEUE)
    return;
  const char *name = text_format(parts->arena, "%s_%s", drains ? "drain" : "feed",
                                 is_result ? "result" : top->arguments.items[argument].name);
  Mover mover = {parts, task_begin(parts->arena, parts->tasks, name, parts->program->location),
                 .argument = argument};
  Builder *builder = &mover.maker.builder;
  mover.memory = is_result ? graph_add_memory(builder->graph, (Memory){.name = "result",
                                                                       .width = top->result.width,
                                                                       .length = 1,
                                                                       .is_scalar = true})
                           : task_memory(&mover.maker, (Tie){TIE_ARGUMENT, argument}, drains);
  if (handover.fed != NO_QUEUE)
    feed_due(&mover, handover.fed);
  if (handover.streamed != NO_QUEUE)
    for_each_phase(&mover, feed_due, handover.streamed);
  if (drains) {
    for_each_phase(&mover, drain_phase, handover.computed);
    drain_due(&mover);
  }
  task_end(&mover.maker, is_result ? build_load(builder, mover.memory, build_bit(builder, true),
                                                build_constant(builder, INDEX_WIDTH, 0))
                                   : NO_NODE);
}
