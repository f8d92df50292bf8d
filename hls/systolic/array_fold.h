// How a box of points is folded onto a fixed array. The places are cut into tiles, which go through
// the array by rows, each `tile_steps` after the one before.
#pragma once

#include "systolic/array.h"
#include "systolic/array_cell.h"

// Words are handed over a phase at a time, so that moving them overlaps with computing. A phase is
// a row of tiles or, where there is one long tile, so many of its steps.
enum { PHASE_STEPS = 32 };

typedef struct {
  int64_t cells[MOST_ARRAY_AXES], tiles[MOST_ARRAY_AXES], skews[MOST_ARRAY_AXES];
  int64_t tile_steps, steps, phases;
  int64_t pace;        // steps for each point of a cell; above one only where links point both ways
  bool streams;        // its phases are of steps
  const char *refusal; // or NULL
} Fold;

Fold fold_choose(const CellProgram *program, ArrayRequest request);

typedef struct {
  int64_t at[MOST_ARRAY_AXES];
} Cell;

// Where a link starts, and the steps that its value takes. One that crosses the border of a tile
// comes from the far side of the array.
typedef struct {
  bool exists;
  Cell from;
  int64_t delay;
} LinkPath;

LinkPath fold_trace_link(const Fold *fold, const Formula *link, Cell to);

// The coordinates of a point after folding. Those of the tile and the cell are in the axes' order.
typedef enum {
  COUNTER_TILE_ROW,
  COUNTER_TILE_COLUMN,
  COUNTER_STEP,
  COUNTER_ROW,
  COUNTER_COLUMN,
  COUNTER_COUNT,
} Counter;

typedef struct {
  int64_t of[COUNTER_COUNT], constant;
} CounterForm;

// Each coordinate runs over `count` values from `first`.
typedef struct {
  int64_t first[COUNTER_COUNT], count[COUNTER_COUNT];
} Span;

CounterForm fold_form(const Fold *fold, PointForm form);
// All that one cell goes through.
Span fold_cell_span(const Fold *fold, Cell cell);

// The RAMs that hold a feed's or a drain's words: one for each cell of the span.
typedef struct {
  Span span;
  CounterForm address;
  uint64_t length;
  uint32_t *links; // for each cell of the array, by rows: its RAM's number plus one, or zero
} Banks;

Banks fold_banks(Arena *arena, const Fold *fold, const Traffic *traffic);

// Whether its words are moved phase by phase, and not all before or after.
static inline bool fold_moves_in_phases(const Fold *fold, const Traffic *traffic) {
  return fold->streams ? traffic->varies[AXIS_STEP] : traffic->variable->kind == VARIABLE_OUTPUT;
}

static inline uint32_t fold_cell_number(const Fold *fold, Cell cell) {
  return (uint32_t)((cell.at[AXIS_ROW] * fold->cells[AXIS_COLUMN]) + cell.at[AXIS_COLUMN]);
}
static inline uint32_t fold_cell_count(const Fold *fold) {
  return (uint32_t)(fold->cells[AXIS_ROW] * fold->cells[AXIS_COLUMN]);
}
static inline Cell fold_cell(const Fold *fold, uint32_t number) {
  return (Cell){{number / fold->cells[AXIS_COLUMN], number % fold->cells[AXIS_COLUMN]}};
}
