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

// A body for the reads that the equation has, and for a point of so many indices.
Builder body_begin(Arena *arena, const System *system, const Equation *equation, uint32_t indices);
const Graph *body_end(Builder *builder, NodeId result);

// Whether it is a sum of whole multiples, without quotients.
bool function_is_plain(isl_aff *function);
// A plain function without parameters, of the inputs from `first_input` on, modulo 2^width.
NodeId build_plain_function(Builder *builder, isl_aff *function, uint32_t first_input,
                            uint32_t width);

// A value that fits, which it takes.
int64_t take_integer(isl_val *value);
