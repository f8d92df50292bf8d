// The reduced dependence graph: a node for each variable and an edge for each read.
#pragma once

#include "systolic/system.h"

#include <isl/map.h>

typedef struct {
  VariableId reader, read;
  const Equation *equation;
  isl_multi_aff *point; // the equation's own
  isl_map *pairs;       // from each point that reads to the one that it reads
  int64_t *distance;    // the reader's point less the one read; NULL unless that is constant
} Dependence;

typedef VECTOR(Dependence) Dependences;

// The reads of locals, and of inputs if wanted, that happen for some of those parameters.
Dependences find_dependences(Arena *arena, const System *system, isl_set *parameters,
                             bool includes_inputs);
// Takes them, and joins those that several equations of a variable make alike.
Dependences merge_alike(Arena *arena, const System *system, Dependences all);
// Takes them, and cuts each by the first index in which its two points differ, and by which way.
// The order of a loop nest then satisfies each part in one dimension of time.
Dependences split_by_level(Arena *arena, Dependences all);
void dependences_free(Dependences dependences);

// It is a constant, or a copy of an input.
bool equation_is_boundary(const System *system, const Equation *equation);
// A local with an equation that is not. These decide the schedule, and the others follow it.
bool variable_computes(const System *system, VariableId variable);
// A local that only hands inputs on from point to point. Its shift does not count towards a class.
bool variable_is_pipe(const System *system, VariableId variable);

// The following keep their arguments. Their results have the context's parameters, in its order.
isl_set *restricted(const System *system, isl_set *points, isl_set *parameters);
isl_space *variable_space(const System *system, VariableId variable);
isl_set *computing_points(const System *system, VariableId variable, isl_set *parameters);

// Takes the value. Fails if it is not an integer that is safe to compute with.
int64_t whole_number(const System *system, isl_val *value);
// The least and greatest that the function takes on the points; false if there are none.
bool function_range(const System *system, isl_set *points, isl_aff *function, int64_t range[2]);
