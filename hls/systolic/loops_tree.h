// isl's abstract syntax trees as blocks of a graph.
#pragma once

#include "ir/builder.h"

#include <isl/aff.h>
#include <isl/ast.h>

// Builds the statement whose identifier points to `statement`, at a point of its domain.
typedef void StatementBuilder(void *context, const void *statement, const NodeId *point);

// Leaves the builder in the block that follows. `reach` bounds the magnitude of every counter.
// Returns false if an expression might overflow INDEX_WIDTH bits, and the graph is then of no use.
bool build_loop_tree(Builder *builder, isl_ast_node *tree, double reach, StatementBuilder *build,
                     void *context);

// An integer function without parameters, modulo 2 ^ INDEX_WIDTH.
NodeId build_affine(Builder *builder, isl_aff *function, const NodeId *point);
