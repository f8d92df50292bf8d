// The text form of a graph, which docs/ir.md describes and ir/parser.h reads back.
#pragma once

#include "ir/graph.h"

#include <stdio.h>

void graph_print(FILE *stream, const Graph *graph);
// The same as a string. With locations, each line that has a place in the source ends in that.
const char *graph_text(Arena *arena, const Graph *graph, bool has_locations);
// The line of one node.
void graph_print_node(FILE *stream, const Graph *graph, NodeId id);

// The words for the kinds of argument and of memory.
// Each list ends with NULL.
extern const char *const argument_kind_names[];
extern const char *const memory_kind_names[];
extern const char *const channel_names[]; // of all but CHANNEL_NONE

// The mark of what an opcode's attribute refers to: `$` an argument, `@` a memory, `^` a block,
// `&` a routine, or `#` a plain number. Zero where it has no attribute.
char attribute_sigil(Opcode opcode);
