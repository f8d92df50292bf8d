// An array that is passed through a queue must be accessed once a word, in order from the first.
#pragma once

#include "ir/graph.h"

// Joins the accesses of one word, and refuses an array whose order cannot be proven.
void settle_sequences(Graph *graph);
