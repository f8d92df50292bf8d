// Splits memories into banks. An access keeps its subscript, which tells the words of one bank
// apart as it did those of the whole.
#pragma once

#include "opt/passes.h"

// There is a partition for each memory, and an empty one leaves it whole. Returns whether any is
// split.
bool split_memories(Optimizer *optimizer, Linearity *linearity, const Partition *partitions);
