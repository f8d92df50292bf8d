// Topological orders of an acyclic graph whose loops will nest with little memory.
#pragma once

#include "network/rate_graph.h"

// Every queue of the graph leads to a higher node.
typedef IndexVector Ordering(Arena *arena, const RateGraph *graph);

// Acyclic pairwise grouping of adjacent nodes, from the bottom up.
Ordering apgan_order;
// Recursive partitioning by minimum cuts, from the top down.
Ordering rpmc_order;
