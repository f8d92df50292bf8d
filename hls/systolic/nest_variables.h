// The variables of a nest. A variable is a computed value that a store or a jump hands on. Loads
// and parameters only copy, so reads go through them to such a value.
#pragma once

#include "systolic/nest_analysis.h"

// A variable, and the expression that defines it.
typedef struct {
  VariableId variable;
  NodeId node;
  BlockId block;
} Definition;

typedef struct {
  Arena *arena; // of the system
  Nests *nests;
  const Graph *graph;
  System *system;
  VECTOR(Definition) definitions;
  Map locals, inputs; // from a node and from an argument, to its variable plus one
} Writer;

static inline Variable *variable_at(const Writer *writer, VariableId id) {
  return &writer->system->variables.items[id];
}

typedef struct {
  NodeVector leaves, inner; // the inner nodes have their operands first
} Expression;

// Gives the system its variables, and the writer the definitions of those that are not inputs.
void find_variables(Writer *writer);
Expression expression_of(const Writer *writer, Definition definition);
// Of a counter that a body can work out from its indices; else NULL.
isl_aff *counter_function(const Writer *writer, NodeId id);
// What a leaf of a definition is, past all copies. A copy that comes round to itself has to be a
// variable.
OriginVector follow_copies(Writer *writer, Definition definition, NodeId leaf);
// These are for the origins that it gives.
bool end_is_constant(const Writer *writer, const Origin *end);
VariableId variable_of_end(Writer *writer, const Origin *end);
