// Two loops that count in the same way run equally often, even where only the call knows how often.
#pragma once

#include "split/outline.h"

// Whether each is one access that a loop of one block makes in every iteration, and the two loops
// run by turns and count alike.
bool happen_equally_often(const Outline *outline, NodeVector writes, NodeVector reads);
// Whether two such accesses also go through the same words, each once, in the same order.
bool meet_word_for_word(const Outline *outline, NodeVector writes, NodeVector reads);
