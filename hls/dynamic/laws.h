// The law of each construct's count, from the `distribution` attributes.
#pragma once

#include "dynamic/constructs.h"

void read_distributions(Arena *arena, Structure *structure);

// Within a recursion it depends on whether the call is a leaf.
double branch_chance(const Structure *structure, const Construct *construct, uint32_t branch,
                     bool is_leaf);
