// What a cell computes at each of its points, in plain integers. The points are numbered by place
// and by the step within that place, and fill a box that starts at zero.
#pragma once

#include "systolic/mapping.h"

typedef enum { AXIS_ROW, AXIS_COLUMN, AXIS_STEP, AXIS_COUNT } Axis;

typedef struct {
  int64_t of[AXIS_COUNT], constant;
} PointForm;

// Says that the form is zero, or that it is not negative.
typedef struct {
  PointForm form;
  bool is_equality;
} PointTest;

typedef VECTOR(PointTest) Polytope;
typedef VECTOR(Polytope) PointRegion; // their union

// The points at which cells read an input or write an output.
typedef struct {
  const Variable *variable;
  PointForm element;
  Polytope points;
  int64_t low[AXIS_COUNT], high[AXIS_COUNT];
  bool varies[AXIS_COUNT]; // else one word serves all along the axis
  Polytope words;          // the points, with the other axes left out
} Traffic;

typedef enum {
  FORMULA_LINK,   // a local variable at an earlier point, or at this one
  FORMULA_FEED,   // an element of an input
  FORMULA_SCALAR, // an argument that is steady
  FORMULA_BODY,
  FORMULA_CASES,
} FormulaKind;

typedef struct {
  PointRegion points;
  PointRegion test; // enough to tell them from those of the other cases
  const struct Formula *formula;
} FormulaCase;

typedef struct Formula {
  FormulaKind kind;
  uint32_t index;               // of the variable, the feed or the argument
  int64_t distance[AXIS_COUNT]; // of a link
  const Equation *equation;     // these three are of a body
  VECTOR(const struct Formula *) reads;
  VECTOR(PointForm) indices;
  VECTOR(FormulaCase) cases;
} Formula;

typedef struct {
  Traffic traffic;
  const Formula *formula;
} Drain;

typedef struct {
  const System *system;
  int64_t extents[AXIS_COUNT];
  bool is_line;                         // the mapping has no second axis
  int64_t least_skews[MOST_ARRAY_AXES]; // that the mapping's time has
  const Formula **definitions;          // for each local variable
  VECTOR(const Formula *) links;
  VECTOR(Traffic) feeds;
  VECTOR(Drain) drains;
  uint64_t points;
  Location location;   // the system's, or else that of an equation
  const char *refusal; // or NULL. With one, the rest means nothing.
} CellProgram;

CellProgram cell_program_find(Arena *arena, const System *system, const Mapping *mapping);
