#include "systolic/array_fold.h"

#include "support/number.h"

#include <math.h>

enum { MOST_SKEW = 64, MOST_PACE = 16 };

static uint32_t width_before_extension(const Graph *graph, NodeId value) {
  Opcode opcode = node_opcode(graph, value);
  bool is_extended = opcode == OP_ZERO_EXTEND || opcode == OP_SIGN_EXTEND;
  return node_width(graph, is_extended ? node_operand(graph, value, 0) : value);
}

// A rough measure, to choose the array's size by.
typedef struct {
  uint64_t multipliers;
  bool is_large; // it divides, or has floats
} CellSize;

static CellSize measure_body(const Graph *body) {
  enum { BLOCK_WIDTH = 18, BLOCKS_OF_A_ROUTINE = 2 };
  CellSize size = {0};
  FOR_EACH (node, graph_block(body, ENTRY_BLOCK)->nodes) {
    Opcode opcode = node_opcode(body, *node);
    size.is_large |= opcode == OP_APPLY || opcode_is_divide(opcode);
    size.multipliers += opcode == OP_APPLY ? BLOCKS_OF_A_ROUTINE : 0;
    if (opcode_is_multiply(opcode))
      size.multipliers +=
          divide_up(width_before_extension(body, node_operand(body, *node, 0)), BLOCK_WIDTH) *
          divide_up(width_before_extension(body, node_operand(body, *node, 1)), BLOCK_WIDTH);
  }
  return size;
}

// The equations of one variable mostly have their products in common.
static int64_t affordable_cells(const System *system, ArrayRequest request) {
  enum { LARGE_CELL = 8 };
  CellSize cell = {0};
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    uint64_t most = 0;
    FOR_EACH (equation, system->equations)
      if (equation->variable == variable && equation->body) {
        CellSize size = measure_body(equation->body);
        most = MAX(most, size.multipliers);
        cell.is_large |= size.is_large;
      }
    cell.multipliers += most;
  }
  uint64_t cells = request.most_cells / (cell.is_large ? LARGE_CELL : 1);
  if (request.most_multipliers && cell.multipliers)
    cells = MIN(cells, request.most_multipliers / cell.multipliers);
  return (int64_t)MAX(cells, 1);
}

LinkPath fold_trace_link(const Fold *fold, const Formula *link, Cell to) {
  LinkPath path = {.exists = true, .delay = fold->pace * link->distance[AXIS_STEP]};
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    int64_t place = to.at[axis] - link->distance[axis], cells = fold->cells[axis];
    int64_t tiles_back = place < 0 ? (cells - 1 - place) / cells : 0;
    path.exists &= tiles_back < fold->tiles[axis] && place < cells;
    path.from.at[axis] = place + (tiles_back * cells);
    path.delay += (fold->skews[axis] * (to.at[axis] - path.from.at[axis])) +
                  (tiles_back * fold->pace * fold->tile_steps *
                   (axis == AXIS_ROW ? fold->tiles[AXIS_COLUMN] : 1));
  }
  return path;
}

// The steps that a link between cells lacks for a register of its own.
static int64_t lack_of(const Fold *fold, const Formula *link) {
  const int64_t *distance = link->distance;
  if (!distance[AXIS_ROW] && !distance[AXIS_COLUMN])
    return 0;
  return 1 - (fold->pace * distance[AXIS_STEP]) - (fold->skews[AXIS_ROW] * distance[AXIS_ROW]) -
         (fold->skews[AXIS_COLUMN] * distance[AXIS_COLUMN]);
}

// Returns whether every link then has a register.
static bool choose_skews(const CellProgram *program, Fold *fold) {
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++)
    fold->skews[axis] = program->least_skews[axis];
  FOR_EACH (link, program->links) {
    const int64_t *distance = (*link)->distance;
    Axis axis = distance[AXIS_ROW] > 0 ? AXIS_ROW : AXIS_COLUMN;
    int64_t lack = lack_of(fold, *link);
    if (distance[axis] > 0 && lack > 0)
      fold->skews[axis] += (lack + distance[axis] - 1) / distance[axis];
  }
  FOR_EACH (link, program->links)
    if (lack_of(fold, *link) > 0)
      return false;
  return MAX(fold->skews[AXIS_ROW], fold->skews[AXIS_COLUMN]) <= MOST_SKEW;
}

static bool cuts_backward_link(const CellProgram *program, const Fold *fold) {
  FOR_EACH (link, program->links)
    for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++)
      if ((*link)->distance[axis] < 0 && fold->cells[axis] < program->extents[axis])
        return true;
  return false;
}

// A tile that is shorter than the array is wide waits for the values of the one before. Only the
// corners need be tried, since links join neighbours.
static void pad_tiles(const CellProgram *program, Fold *fold) {
  FOR_EACH (link, program->links)
    for (uint32_t corner = 0; corner < 4; corner++) {
      Cell cell = {{corner / 2 ? fold->cells[AXIS_ROW] - 1 : 0,
                    corner % 2 ? fold->cells[AXIS_COLUMN] - 1 : 0}};
      bool crosses = cell.at[AXIS_ROW] < (*link)->distance[AXIS_ROW] ||
                     cell.at[AXIS_COLUMN] < (*link)->distance[AXIS_COLUMN];
      for (LinkPath path = fold_trace_link(fold, *link, cell);
           crosses && path.exists && path.delay < 1; path = fold_trace_link(fold, *link, cell))
        fold->tile_steps++;
    }
}

static bool has_streams(const CellProgram *program) {
  bool any = false;
  FOR_EACH (feed, program->feeds)
    any |= feed->varies[AXIS_STEP];
  FOR_EACH (drain, program->drains)
    any |= drain->traffic.varies[AXIS_STEP];
  return any;
}

static Fold fold_onto(const CellProgram *program, int64_t rows, int64_t columns) {
  const int64_t *extents = program->extents;
  Fold fold = {.cells = {MIN(rows, extents[AXIS_ROW]), MIN(columns, extents[AXIS_COLUMN])},
               .tile_steps = extents[AXIS_STEP],
               .pace = 1};
  if (cuts_backward_link(program, &fold))
    return (Fold){
        .refusal =
            "values travel both ways along an axis, which therefore needs a cell for each place"};
  while (!choose_skews(program, &fold))
    if (++fold.pace > MOST_PACE)
      return (Fold){.refusal = "its cells cannot each run a few steps behind the one before"};
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    fold.tiles[axis] = (extents[axis] + fold.cells[axis] - 1) / fold.cells[axis];
    fold.steps += fold.skews[axis] * (fold.cells[axis] - 1);
  }
  pad_tiles(program, &fold);
  fold.steps += fold.tiles[AXIS_ROW] * fold.tiles[AXIS_COLUMN] * fold.tile_steps * fold.pace;
  fold.streams = fold.tiles[AXIS_ROW] * fold.tiles[AXIS_COLUMN] == 1 &&
                 fold.tile_steps > 2L * PHASE_STEPS && has_streams(program);
  fold.phases =
      fold.streams ? (fold.tile_steps + PHASE_STEPS - 1) / PHASE_STEPS : fold.tiles[AXIS_ROW];
  return fold;
}

// The quickest, unless one that is nearly as quick has fewer cells.
static Fold fold_within(const CellProgram *program, int64_t most_cells) {
  const double price_of_doubling = 1.05;
  Fold best = fold_onto(program, 1, 1);
  double least = best.refusal ? INFINITY : (double)best.steps;
  for (int64_t rows = 1; rows <= MIN(most_cells, program->extents[AXIS_ROW]); rows++)
    for (int64_t columns = 1; columns <= MIN(most_cells / rows, program->extents[AXIS_COLUMN]);
         columns++) {
      Fold fold = fold_onto(program, rows, columns);
      double cost = (double)fold.steps * pow(price_of_doubling, log2((double)(rows * columns)));
      if (!fold.refusal && cost < least) {
        least = cost;
        best = fold;
      }
    }
  return best;
}

Fold fold_choose(const CellProgram *program, ArrayRequest request) {
  if (!request.rows)
    return fold_within(program, affordable_cells(program->system, request));
  int64_t rows = request.rows, columns = MAX(request.columns, 1);
  return program->is_line ? fold_onto(program, rows * columns, 1)
                          : fold_onto(program, rows, columns);
}

CounterForm fold_form(const Fold *fold, PointForm form) {
  CounterForm folded = {.of[COUNTER_STEP] = form.of[AXIS_STEP], .constant = form.constant};
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    folded.of[COUNTER_TILE_ROW + axis] = form.of[axis] * fold->cells[axis];
    folded.of[COUNTER_ROW + axis] = form.of[axis];
  }
  return folded;
}

Span fold_cell_span(const Fold *fold, Cell cell) {
  return (Span){{0, 0, 0, cell.at[AXIS_ROW], cell.at[AXIS_COLUMN]},
                {fold->tiles[AXIS_ROW], fold->tiles[AXIS_COLUMN], fold->tile_steps, 1, 1}};
}

static Span traffic_span(const Fold *fold, const Traffic *traffic) {
  Span span = {.first[COUNTER_STEP] = traffic->low[AXIS_STEP], .count = {1, 1, 1, 1, 1}};
  if (traffic->varies[AXIS_STEP])
    span.count[COUNTER_STEP] += traffic->high[AXIS_STEP] - traffic->low[AXIS_STEP];
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    int64_t low = traffic->low[axis], high = traffic->high[axis], cells = fold->cells[axis];
    int64_t tiles = (high / cells) - (low / cells) + 1;
    span.first[COUNTER_TILE_ROW + axis] = low / cells;
    span.first[COUNTER_ROW + axis] = tiles == 1 ? low % cells : 0;
    if (traffic->varies[axis]) {
      span.count[COUNTER_TILE_ROW + axis] = tiles;
      span.count[COUNTER_ROW + axis] = tiles == 1 ? high - low + 1 : cells;
    }
  }
  return span;
}

Banks fold_banks(Arena *arena, const Fold *fold, const Traffic *traffic) {
  Banks banks = {.span = traffic_span(fold, traffic),
                 .length = 1,
                 .links = NEW_ARRAY(arena, uint32_t, fold_cell_count(fold))};
  for (int counter = COUNTER_STEP; counter >= 0; counter--)
    if (banks.span.count[counter] > 1) {
      banks.address.of[counter] = (int64_t)banks.length;
      banks.address.constant -= (int64_t)banks.length * banks.span.first[counter];
      banks.length *= (uint64_t)banks.span.count[counter];
    }
  return banks;
}
