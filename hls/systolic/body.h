// The bodies of equations: making them, and copying them into other graphs.
#pragma once

#include "systolic/system.h"

// Whether a graph has no state, loops or effects but loads of tables, so that build_body takes it.
// Its blocks are in reverse postorder.
bool graph_is_expression(const Graph *graph);
// A copy of a body on these inputs. The builder's graph gets the routines and tables that it needs.
NodeId build_body(Builder *builder, const Graph *body, const NodeId *inputs);
// `inputs` are the reads and then the indices, as for a body.
NodeId build_equation(Builder *builder, const Equation *equation, const NodeId *inputs);

// A body for the reads that the equation has, and for a point of so many indices.
Builder body_begin(Arena *arena, const System *system, const Equation *equation, uint32_t indices);
const Graph *body_end(Builder *builder, NodeId result);

// Whether it is a sum of whole multiples, without quotients.
bool function_is_plain(isl_aff *function);
// A plain function without parameters, of the inputs from `first_input` on, modulo 2^width.
NodeId build_plain_function(Builder *builder, isl_aff *function, uint32_t first_input,
                            uint32_t width);
