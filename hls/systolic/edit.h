// Adding to a system of equations, for the steps that make or rewrite one.
#pragma once

#include "systolic/system.h"

// The variable gets a name that no other has, and its domain and element, which it takes, get that
// name for their tuple.
VariableId system_add_variable(Arena *arena, System *system, Variable variable);
// After the variables that the equation defines and reads.
void system_name_tuples(const System *system, Equation *equation);
// Takes the domain and the points of the reads, and names their tuples.
void system_add_equation(Arena *arena, System *system, Equation equation);
// An equation whose value is that of `source`. It takes the domain and the point.
void system_add_copy(Arena *arena, System *system, VariableId variable, isl_set *domain,
                     VariableId source, isl_multi_aff *point);
