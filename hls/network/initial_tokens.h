// Reads the values that `init` gives an arc's initial tokens.
#pragma once

#include "network/network.h"

// The most words that one arc may hold.
enum { MOST_ARC_WORDS = 1 << 24 };

// As a Link has them, so NULL for zeros. The arc has its type.
const uint64_t *read_initial_words(Arena *arena, const Arc *arc);
// Refuses more than MOST_ARC_WORDS.
uint64_t arc_words(const Arc *arc, uint64_t tokens);
