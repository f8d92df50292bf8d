// Which operations an ALLOCATION or a BIND_OP is about. An operation is known by its place in the
// source, which it keeps through every pass.
#pragma once

#include "ir/graph.h"

// Whether an ALLOCATION is about operations, and not about a function.
bool allocates_operations(const Directive *allocation);
bool directive_governs(const Graph *graph, const Directive *directive, NodeId node);

// The one with the narrowest scope, or NULL.
const Directive *allocation_of(const Graph *graph, NodeId node);
const Directive *binding_of(const Graph *graph, NodeId node);
