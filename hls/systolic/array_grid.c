// The array as one pipelined loop. Its body has a copy of the cell for each place, and its
// registers are the links. Each cell is some steps behind its neighbours above and to the left, so
// counters and conditions reach it through them as data does, and no signal goes to all cells.
//
// Only what an output needs is built. A cell computes some value at points outside a variable's
// domain, which nothing reads; where it is plain that nothing does, the value is NO_NODE.
#include "ir/compose.h"
#include "support/number.h"
#include "support/text.h"
#include "systolic/array_parts.h"
#include "systolic/body.h"

#include <string.h>

typedef enum {
  SIGNAL_OF_VARIABLE,
  SIGNAL_OF_FEED,
  SIGNAL_OF_COUNTER,
  SIGNAL_OF_ADDRESS,
  SIGNAL_OF_TEST,
  SIGNAL_OF_RUNNING,   // the cell is at a point of a tile
  SIGNAL_OF_PHASE_END, // it is at the last step of a phase
} GridSignalKind;

// Something that has a value in each cell at each step.
typedef struct {
  GridSignalKind kind;
  uint32_t index; // of the variable, feed or counter; for a test, whether it is an equality
  uint32_t width;
  CounterForm form;
  const char *name;
} GridSignal;

typedef struct {
  uint32_t signal;
  Cell cell;
} Tap;

// A register or a RAM that waits for the value which goes into it.
typedef struct {
  Tap tap;
  uint32_t delay; // that the value has by then
  bool is_ram;
  uint32_t place; // of the register, or the memory
} Pending;

typedef struct {
  ArrayParts *parts;
  const Fold *fold;
  TaskMaker maker;
  CountedLoop loop;
  Odometer odometer;
  NodeId first_token, token; // made of those taken before the loop, and of all
  NodeId running, ends_phase;
  VECTOR(GridSignal) signals;
  Map values; // from a tap and a delay to the node, plus one
  VECTOR(Pending) pending;
  uint32_t borders; // RAMs so far
} Grid;

// A longer link is a RAM, with so many words to spare.
enum { MOST_LINK_REGISTERS = 6, SPARE_WORDS = 4 };

static Tap tap_of(Grid *grid, GridSignal signal, Cell cell) {
  FOR_EACH (known, grid->signals)
    if (known->kind == signal.kind && known->index == signal.index &&
        known->width == signal.width && !memcmp(&known->form, &signal.form, sizeof signal.form))
      return (Tap){(uint32_t)(known - grid->signals.items), cell};
  PUSH(grid->maker.arena, &grid->signals, signal);
  return (Tap){grid->signals.count - 1, cell};
}

static uint64_t key_of(const Grid *grid, Tap tap, uint32_t delay) {
  return pair_key((tap.signal * MOST_ARRAY_CELLS) + fold_cell_number(grid->fold, tap.cell), delay);
}

static const char *name_at(const Grid *grid, const char *stem, Cell cell) {
  const char *name = text_format(grid->maker.arena, "%s_%d", stem, (int)cell.at[AXIS_ROW]);
  return grid->fold->cells[AXIS_COLUMN] == 1
             ? name
             : text_format(grid->maker.arena, "%s_%d", name, (int)cell.at[AXIS_COLUMN]);
}

static void promise(Grid *grid, const Memory *memory, const char *direction, uint32_t distance) {
  Directive *directive = NEW(grid->maker.arena, Directive);
  *directive = (Directive){.kind = DIRECTIVE_DEPENDENCE,
                           .text = "HLS DEPENDENCE",
                           .location = memory->location,
                           .variable = {memory->name, memory->location}};
  directive->values[KEY_DIRECTION] = (DirectiveValue){true, .word = direction};
  directive->values[distance ? KEY_DISTANCE : KEY_DEPENDENT] =
      (DirectiveValue){true, distance, distance ? NULL : "false"};
  directive->values[KEY_TYPE] = (DirectiveValue){true, .word = distance ? "inter" : "intra"};
  PUSH(grid->maker.arena, &grid->loop.wishes->promises, directive);
}

static NodeId ring_address(Grid *grid, MemoryId ring, uint32_t delay) {
  Builder *builder = &grid->maker.builder;
  uint32_t width = index_width(graph_memory(builder->graph, ring)->length);
  NodeId count = build_resize(builder, grid->loop.count, width, false);
  return as_index(builder, build_immediate(builder, OP_SUBTRACT, count, delay));
}

// Tiles follow one another evenly, so what crosses their border is merely late: by a ring of words.
static NodeId read_border(Grid *grid, Tap tap, uint32_t delay) {
  Builder *builder = &grid->maker.builder;
  const GridSignal *signal = &grid->signals.items[tap.signal];
  uint32_t length = 1U << index_width(delay + SPARE_WORDS);
  Memory memory = {
      .name = text_format(grid->maker.arena, "%s_border_%u", signal->name, grid->borders++),
      .width = signal->width,
      .length = length,
      .location = builder->location};
  MemoryId ring = graph_add_memory(builder->graph, memory);
  promise(grid, &memory, "raw", delay);
  promise(grid, &memory, "war", length - delay);
  promise(grid, &memory, "waw", length);
  promise(grid, &memory, "war", 0);
  PUSH(grid->maker.arena, &grid->pending, (Pending){tap, 0, true, ring});
  return build_load(builder, ring, build_bit(builder, true), ring_address(grid, ring, delay));
}

static NodeId add_delay(Grid *grid, Tap tap, uint32_t delay) {
  const GridSignal *signal = &grid->signals.items[tap.signal];
  if (signal->kind == SIGNAL_OF_VARIABLE && delay > MOST_LINK_REGISTERS)
    return read_border(grid, tap, delay);
  uint32_t place = loop_add_register(&grid->maker, &grid->loop, signal->width,
                                     name_at(grid, signal->name, tap.cell));
  PUSH(grid->maker.arena, &grid->pending, (Pending){tap, delay - 1, false, place});
  return loop_register(&grid->maker, &grid->loop, place);
}

static NodeId compute(Grid *grid, Tap tap);

// What the tap had so many steps ago. This recurses only within a cell: a delay ends it.
static NodeId value_of(Grid *grid, Tap tap, uint32_t delay) {
  uint64_t key = key_of(grid, tap, delay);
  if (!map_get(&grid->values, key)) {
    NodeId value = delay ? add_delay(grid, tap, delay) : compute(grid, tap);
    *map_slot(grid->maker.arena, &grid->values, key) = value + 1;
  }
  return map_get(&grid->values, key) - 1;
}

static NodeId signal_at(Grid *grid, GridSignal signal, Cell cell) {
  return value_of(grid, tap_of(grid, signal, cell), 0);
}

static void gather_counters(Grid *grid, CounterForm form, Cell cell, NodeId *counters) {
  Span span = fold_cell_span(grid->fold, cell);
  for (uint32_t counter = 0; counter < COUNTER_COUNT; counter++)
    if (form.of[counter] && span.count[counter] > 1)
      counters[counter] = signal_at(grid,
                                    (GridSignal){SIGNAL_OF_COUNTER, counter,
                                                 index_width((uint64_t)span.count[counter]),
                                                 .name = counter == COUNTER_STEP ? "step" : "tile"},
                                    cell);
}

static NodeId form_at(Grid *grid, CounterForm form, Cell cell, uint32_t width) {
  NodeId counters[COUNTER_COUNT] = {0};
  Span span = fold_cell_span(grid->fold, cell);
  gather_counters(grid, form, cell, counters);
  return build_form(&grid->maker.builder, form, &span, counters, width);
}

static Verdict judge_at(const Grid *grid, const PointTest *test, Cell cell) {
  Span span = fold_cell_span(grid->fold, cell);
  return judge_test(fold_form(grid->fold, test->form), test->is_equality, &span);
}

static bool may_reach(const Grid *grid, Polytope polytope, Cell cell) {
  FOR_EACH (test, polytope)
    if (judge_at(grid, test, cell) == VERDICT_NEVER)
      return false;
  return true;
}

static NodeId is_within(Grid *grid, Polytope polytope, Cell cell) {
  Builder *builder = &grid->maker.builder;
  if (!may_reach(grid, polytope, cell))
    return build_bit(builder, false);
  NodeId all = build_bit(builder, true);
  FOR_EACH (test, polytope)
    if (judge_at(grid, test, cell) == VERDICT_OPEN)
      all = build_and(builder, all,
                      signal_at(grid,
                                (GridSignal){SIGNAL_OF_TEST, test->is_equality, 1,
                                             fold_form(grid->fold, test->form), "holds"},
                                cell));
  return all;
}

static NodeId evaluate(Grid *grid, const Formula *formula, Cell cell);

static NodeId choose_case(Grid *grid, const Formula *formula, Cell cell) {
  Builder *builder = &grid->maker.builder;
  NodeId result = NO_NODE;
  FOR_EACH_REVERSE (option, formula->cases) {
    bool may_apply = false;
    FOR_EACH (polytope, option->points)
      may_apply |= may_reach(grid, *polytope, cell);
    NodeId value = may_apply ? evaluate(grid, option->formula, cell) : NO_NODE;
    if (value && result) {
      NodeId applies = build_bit(builder, false);
      FOR_EACH (polytope, option->test)
        applies = build_or(builder, applies, is_within(grid, *polytope, cell));
      value = build_select(builder, applies, value, result);
    }
    result = value ? value : result;
  }
  return result;
}

static bool uses_input(const Graph *body, uint32_t input) {
  FOR_EACH (node, body->nodes)
    if (node->opcode == OP_INPUT && node->attribute == input)
      return true;
  return false;
}

static NodeId apply_body(Grid *grid, const Formula *formula, Cell cell) {
  Builder *builder = &grid->maker.builder;
  const Graph *body = formula->equation->body;
  NodeVector inputs = {0};
  FOR_EACH (read, formula->reads) {
    PUSH(grid->maker.arena, &inputs, evaluate(grid, *read, cell));
    if (!LAST(inputs))
      return NO_NODE;
  }
  FOR_EACH (index, formula->indices)
    PUSH(grid->maker.arena, &inputs,
         uses_input(body, inputs.count)
             ? form_at(grid, fold_form(grid->fold, *index), cell, INDEX_WIDTH)
             : NO_NODE);
  Location around = builder->location;
  builder->location = formula->equation->location;
  NodeId value = build_body(builder, body, inputs.items);
  builder->location = around;
  return value;
}

static GridSignal carrying(GridSignalKind kind, uint32_t index, const Variable *variable) {
  return (GridSignal){kind, index, variable->type.width, .name = variable->name};
}

static NodeId follow_link(Grid *grid, const Formula *link, Cell cell) {
  LinkPath path = fold_trace_link(grid->fold, link, cell);
  if (!path.exists || path.delay >= grid->fold->steps)
    return NO_NODE;
  ASSERT(path.delay >= 0);
  const Variable *variable = &grid->parts->program->system->variables.items[link->index];
  return value_of(grid,
                  tap_of(grid, carrying(SIGNAL_OF_VARIABLE, link->index, variable), path.from),
                  (uint32_t)path.delay);
}

static NodeId evaluate(Grid *grid, const Formula *formula, Cell cell) {
  switch (formula->kind) {
  case FORMULA_LINK:
    return follow_link(grid, formula, cell);
  case FORMULA_FEED:
    return signal_at(grid,
                     carrying(SIGNAL_OF_FEED, formula->index,
                              grid->parts->program->feeds.items[formula->index].variable),
                     cell);
  case FORMULA_SCALAR:
    return task_input(&grid->maker, formula->index);
  case FORMULA_BODY:
    return apply_body(grid, formula, cell);
  default:
    return choose_case(grid, formula, cell);
  }
}

static MemoryId add_bank(Grid *grid, Banks *banks, const Variable *variable, Cell cell) {
  TaskMaker *maker = &grid->maker;
  bool is_written = variable->kind == VARIABLE_OUTPUT;
  uint32_t link = tasks_add_link(
      maker->arena, maker->system,
      (Link){LINK_MEMORY,
             text_format(maker->arena, "%s_bank_%u", variable->name, maker->system->links.count),
             variable->type.width, MAX(banks->length, 2),
             .purpose = is_written ? "drain" : "feeder"});
  banks->links[fold_cell_number(grid->fold, cell)] = link + 1;
  return task_memory(maker, (Tie){TIE_LINK, link}, is_written);
}

static NodeId bank_address(Grid *grid, const Banks *banks, Cell cell) {
  GridSignal word = {SIGNAL_OF_ADDRESS, 0, index_width(banks->length), banks->address, "word"};
  return as_index(&grid->maker.builder,
                  banks->length == 1 ? grid->first_token : signal_at(grid, word, cell));
}

static NodeId read_bank(Grid *grid, uint32_t feed, Cell cell) {
  Banks *banks = &grid->parts->of_feed[feed];
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    int64_t offset = cell.at[axis] - banks->span.first[COUNTER_ROW + axis];
    if (offset < 0 || offset >= banks->span.count[COUNTER_ROW + axis])
      return NO_NODE;
  }
  Builder *builder = &grid->maker.builder;
  MemoryId bank = add_bank(grid, banks, grid->parts->program->feeds.items[feed].variable, cell);
  return build_load(builder, bank, build_bit(builder, true), bank_address(grid, banks, cell));
}

// Whether the cell before along an axis has the same value at the same step of its own.
static bool comes_along(const Grid *grid, const GridSignal *signal, Cell cell, Axis axis) {
  if (signal->kind == SIGNAL_OF_FEED)
    return !grid->parts->program->feeds.items[signal->index].varies[axis] &&
           cell.at[axis] > grid->parts->of_feed[signal->index].span.first[COUNTER_ROW + axis];
  return signal->kind != SIGNAL_OF_VARIABLE && cell.at[axis] &&
         !signal->form.of[COUNTER_ROW + axis];
}

static NodeId test_at(Grid *grid, const GridSignal *signal, Cell cell) {
  NodeId counters[COUNTER_COUNT] = {0};
  Span span = fold_cell_span(grid->fold, cell);
  gather_counters(grid, signal->form, cell, counters);
  return build_test(&grid->maker.builder, signal->form, signal->index, &span, counters);
}

static NodeId compute(Grid *grid, Tap tap) {
  Builder *builder = &grid->maker.builder;
  GridSignal signal = grid->signals.items[tap.signal];
  for (int axis = AXIS_COLUMN; axis >= AXIS_ROW; axis--)
    if (comes_along(grid, &signal, tap.cell, (Axis)axis)) {
      tap.cell.at[axis]--;
      return value_of(grid, tap, (uint32_t)grid->fold->skews[axis]);
    }
  switch (signal.kind) {
  case SIGNAL_OF_VARIABLE:
    return evaluate(grid, grid->parts->program->definitions[signal.index], tap.cell);
  case SIGNAL_OF_FEED:
    return read_bank(grid, signal.index, tap.cell);
  case SIGNAL_OF_COUNTER:
    return grid->odometer.values[signal.index];
  case SIGNAL_OF_ADDRESS:
    return build_after_token(builder, form_at(grid, signal.form, tap.cell, signal.width),
                             grid->token);
  case SIGNAL_OF_TEST:
    return test_at(grid, &signal, tap.cell);
  case SIGNAL_OF_RUNNING:
    return grid->running;
  default:
    return grid->ends_phase;
  }
}

static void store_result(Grid *grid, const Drain *drain, Banks *banks, Cell cell) {
  Builder *builder = &grid->maker.builder;
  NodeId value =
      may_reach(grid, drain->traffic.points, cell) ? evaluate(grid, drain->formula, cell) : NO_NODE;
  if (!value)
    return;
  NodeId running = signal_at(grid, (GridSignal){SIGNAL_OF_RUNNING, 0, 1, .name = "running"}, cell);
  NodeId is_due = build_and(builder, running, is_within(grid, drain->traffic.points, cell));
  MemoryId bank = add_bank(grid, banks, drain->traffic.variable, cell);
  build_store(builder, bank, is_due, bank_address(grid, banks, cell), value);
}

static void connect_pending(Grid *grid) {
  Builder *builder = &grid->maker.builder;
  for (uint32_t done = 0; done < grid->pending.count; done++) {
    Pending pending = grid->pending.items[done];
    NodeId value = value_of(grid, pending.tap, pending.delay);
    if (!value)
      value = build_constant(builder, grid->signals.items[pending.tap.signal].width, 0);
    if (pending.is_ram)
      build_store(builder, pending.place, build_bit(builder, true),
                  ring_address(grid, pending.place, 0), value);
    else
      grid->loop.next.items[pending.place] = value;
  }
  grid->pending.count = 0;
}

static void count_steps(Grid *grid) {
  Builder *builder = &grid->maker.builder;
  Span span = fold_cell_span(grid->fold, (Cell){{0, 0}});
  Span beats = {.count = {1, 1, grid->fold->pace, 1, 1}};
  NodeId is_on_beat = loop_add_odometer(&grid->maker, &grid->loop, &beats, build_bit(builder, true))
                          .carries[COUNTER_STEP];
  grid->odometer = loop_add_odometer(&grid->maker, &grid->loop, &span, is_on_beat);
  uint32_t place = loop_add_register(&grid->maker, &grid->loop, 1, "has_ended");
  NodeId has_ended = loop_register(&grid->maker, &grid->loop, place);
  grid->loop.next.items[place] =
      build_or(builder, has_ended, grid->odometer.carries[COUNTER_TILE_ROW]);
  grid->running = build_and(builder, is_on_beat, build_not(builder, has_ended));
}

static NodeId is_at_step_of_phase(Grid *grid, int64_t step) {
  Builder *builder = &grid->maker.builder;
  NodeId within =
      build_slice(builder, grid->odometer.values[COUNTER_STEP], 0, index_width(PHASE_STEPS));
  return build_immediate(builder, OP_EQUAL, within, step);
}

// The first cell waits for the words of each phase, and the others are behind it.
static void follow_phases(Grid *grid) {
  Builder *builder = &grid->maker.builder;
  NodeId ends = grid->odometer.carries[COUNTER_TILE_COLUMN];
  if (grid->fold->streams)
    ends = build_or(builder, ends, is_at_step_of_phase(grid, PHASE_STEPS - 1));
  grid->ends_phase = build_and(builder, grid->running, ends);
  grid->token = grid->first_token;
  for (uint32_t index = 0; index < grid->parts->tasks->interface->arguments.count; index++) {
    uint32_t queue = grid->parts->handovers[index].streamed;
    if (queue != NO_QUEUE) {
      NodeId starts = build_and(builder, grid->running, is_at_step_of_phase(grid, 0));
      grid->token = build_or(builder, grid->token, task_take_token(&grid->maker, queue, starts));
    }
  }
}

static void hand_results_over(Grid *grid, NodeId predicate) {
  for (uint32_t index = 0; index <= grid->parts->tasks->interface->arguments.count; index++)
    if (grid->parts->handovers[index].computed != NO_QUEUE)
      task_put_token(&grid->maker, grid->parts->handovers[index].computed, predicate);
}

void add_cells(ArrayParts *parts) {
  const CellProgram *program = parts->program;
  const Fold *fold = &parts->fold;
  Grid grid = {parts, fold,
               .maker = task_begin(parts->arena, parts->tasks, "cells", program->location)};
  Builder *builder = &grid.maker.builder;
  NodeId always = build_bit(builder, true);
  grid.first_token = build_bit(builder, false);
  for (uint32_t index = 0; index < parts->tasks->interface->arguments.count; index++)
    if (parts->handovers[index].fed != NO_QUEUE)
      grid.first_token =
          build_or(builder, grid.first_token,
                   task_take_token(&grid.maker, parts->handovers[index].fed, always));
  grid.loop = loop_begin(&grid.maker, "steps", (uint64_t)fold->steps);
  count_steps(&grid);
  follow_phases(&grid);
  for (uint32_t drain = 0; drain < program->drains.count; drain++)
    for (uint32_t cell = 0; cell < fold_cell_count(fold); cell++)
      store_result(&grid, &program->drains.items[drain], &parts->of_drain[drain],
                   fold_cell(fold, cell));
  if (fold->phases > 1) // else nothing in the loop need be able to wait
    hand_results_over(
        &grid, signal_at(&grid, (GridSignal){SIGNAL_OF_PHASE_END, 0, 1, .name = "ends_phase"},
                         fold_cell(fold, fold_cell_count(fold) - 1)));
  connect_pending(&grid);
  loop_end(&grid.maker, &grid.loop);
  if (fold->phases == 1)
    hand_results_over(&grid, always);
  task_end(&grid.maker, NO_NODE);
}
