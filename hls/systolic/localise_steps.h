// The steps of localisation. Each works on a copy of the system, which may be thrown away.
#pragma once

#include "systolic/edit.h"

// From the points of a set to those that they read, with no name on either. It takes neither.
isl_map *nameless_reads(isl_set *domain, isl_multi_aff *point);
// `z - point(z)` as a set of one point, if that is the same throughout the domain; else NULL.
isl_set *uniform_distance(const System *system, isl_set *domain, isl_multi_aff *point);
// The function `z - distance` on a set's space. It takes neither.
isl_multi_aff *step_back(isl_set *domain, isl_set *distance);

// The least span of a shifted linear schedule over the box of `main`, for the uniform dependences
// that the system has, and for one more of a variable on itself unless `distance` is NULL.
// Negative where there is no such schedule.
int64_t least_span(const System *system, VariableId main, isl_set *distance);

// Gives each local variable as many indices as `main` has.
void align_variables(Arena *arena, System *system, VariableId main);
// Makes a pipeline for each value that several points of a local variable read.
void pipe_broadcasts(Arena *arena, System *system, VariableId main);
