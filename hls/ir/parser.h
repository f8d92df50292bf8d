// Reads the text form that ir/printer.h writes and docs/ir.md describes.
#pragma once

#include "ir/graph.h"

// The interface, names and contents go in `arena`. Nodes are numbered afresh, in the order of the
// text. Whatever is malformed, or breaks a rule of ir/verifier.h, is an error located in `file`.
Graph *graph_parse(Arena *arena, const char *file, const char *text);
