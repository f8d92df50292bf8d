// Affine functions and points as users write and read them.
#pragma once

#include "systolic/mapping_schedule.h"

typedef VECTOR(Form) Forms;

// Reads a list such as "2i + j, N - 1" in the variable's indices, and leaves `*text` after it.
// Where it is malformed the result is empty, and `*text` is at the fault.
Forms read_forms(Arena *arena, const System *system, VariableId variable, const char **text);
// The length of the identifier that the text starts with.
size_t name_length(const char *text);
// The variable of that name, or their count.
VariableId variable_named(const System *system, const char *name, size_t length);

// These keep their arguments. `names` are those of the indices.
const char *function_text(Arena *arena, isl_aff *function, StringVector names);
const char *functions_text(Arena *arena, isl_multi_aff *functions, StringVector names);
const char *numbers_text(Arena *arena, const int64_t *numbers, uint32_t count);
// "X[i, j]", or "X" where there are no subscripts.
const char *subscripted(Arena *arena, const char *name, const char *subscripts);
// "X[3, 0]", of a set with one point.
const char *point_text(Arena *arena, const System *system, isl_set *point);
// "(1, 0)", the distance between two locals, or else "[i, N - 1]", the point read.
const char *dependence_label(Arena *arena, const System *system, const Dependence *dependence);
