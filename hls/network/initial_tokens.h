// Reads the values that `init` gives an arc's initial tokens.
#pragma once

#include "network/network.h"

// As a Link has them, so NULL for zeros. The arc has its type.
const uint64_t *read_initial_words(Arena *arena, const Arc *arc);
bool initial_words_are_equal(const Arc *arc);
// Refuses more than one arc may hold.
uint64_t arc_words(const Arc *arc, uint64_t tokens);
