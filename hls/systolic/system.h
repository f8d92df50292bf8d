// A system of affine recurrence equations: variables over polyhedra, each point of which is
// computed once from points of others.
//
// Sets and maps keep the parameters symbolic, so that nothing before the hardware depends on the
// problem's size. Their tuples are named after the variables. The system owns them.
#pragma once

#include "ir/builder.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>

typedef uint32_t VariableId;

typedef enum {
  VARIABLE_INPUT, // an argument as the call finds it: a scalar, or an array with a box for a domain
  VARIABLE_LOCAL,
  VARIABLE_OUTPUT, // the elements of an argument that the call writes, or the result. None reads
                   // it.
} VariableKind;

typedef struct {
  const char *name;
  VariableKind kind;
  ValueType type;
  isl_set *domain;
  StringVector indices; // their names
  // Of an input or output: the argument, or their count for the result; and the element, by rows.
  uint32_t argument;
  isl_aff *element;
  Location location;
} Variable;

typedef struct {
  VariableId variable;
  isl_multi_aff *point; // from that of the equation
} Read;

// A variable's equations divide its domain among them.
typedef struct {
  VariableId variable;
  isl_set *domain;
  VECTOR(Read) reads;
  // One block that only loads from constant tables, whose result is the value. Its inputs are the
  // reads and then the point's indices, of INDEX_WIDTH bits. NULL where the value is that of the
  // only read.
  const Graph *body;
  const char *text; // of the right-hand side, for reports
  Location location;
} Equation;

typedef struct System {
  isl_ctx *isl;
  const Interface *interface;
  isl_set *context; // the values that the parameters may have
  isl_set *binding; // those that they have in this build
  VECTOR(Variable) variables;
  VECTOR(Equation) equations;
  Location location;
} System;

static inline uint32_t index_count(const System *system, VariableId variable) {
  return (uint32_t)isl_set_dim(system->variables.items[variable].domain, isl_dim_set);
}
static inline uint32_t parameter_count(const System *system) {
  return (uint32_t)isl_set_dim(system->context, isl_dim_param);
}
static inline bool variable_is_local(const System *system, VariableId variable) {
  return system->variables.items[variable].kind == VARIABLE_LOCAL;
}

// The set with the parameters at their values, and without them. It takes the set.
isl_set *system_bind_set(const System *system, isl_set *set);
isl_map *system_bind_map(const System *system, isl_map *map);

// The least box round a set, with the parameters at their values.
typedef struct {
  uint32_t dimensions;
  int64_t *least, *extent;
  uint64_t size; // in points; UINT64_MAX for any larger number
} Hull;

// The set is bounded there.
Hull system_hull(Arena *arena, const System *system, isl_set *set);

// A value that fits, which it takes.
int64_t take_integer(isl_val *value);
