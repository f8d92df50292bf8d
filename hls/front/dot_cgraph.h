// Has cgraph parse DOT, for the readers of data-flow graphs and of networks.
#pragma once

#include "front/dot_graph.h"

#include <graphviz/cgraph.h>

typedef VECTOR(Agedge_t *) CgraphEdges;

// The text's one digraph.
Agraph_t *cgraph_read(const DotGraph *dot);
// Gives the DotGraph its nodes, with their locations, and with names in the arena.
Agnode_t **cgraph_list_nodes(Arena *arena, DotGraph *dot, Agraph_t *graph);
// Attributes for drawing are passed over, but one that was surely meant for weft must not be lost.
void cgraph_check_attributes(const DotGraph *dot, Agraph_t *graph, const DotKey *keys,
                             size_t key_count);
// Into the order written. cgraph lists them by node.
void cgraph_sort_edges(CgraphEdges edges);

static inline int cgraph_kind(DotOwner owner) { return (int[]){AGRAPH, AGNODE, AGEDGE}[owner]; }

// No node is ever deleted, so cgraph's sequence numbers have no gaps.
static inline uint32_t cgraph_node_index(Agnode_t *node) { return AGSEQ(node) - 1; }
