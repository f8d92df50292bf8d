// The soonest and latest that each operation can start, given units without limit.
#pragma once

#include "schedule/problem.h"

Solution schedule_asap(Arena *arena, const Problem *problem);
// `length` is at least the other's. Each start's time is the latest that its operands may arrive.
Solution schedule_alap(Arena *arena, const Problem *problem, uint32_t length);

// The operations by their latest starts, which is by the longest path from each to the end. Every
// one comes after its predecessors.
uint32_t *order_by_urgency(Arena *arena, const Problem *problem);
// Likewise, but always the ready operation with the least priority next.
uint32_t *order_by_priority(Arena *arena, const Problem *problem, const int64_t *priorities);
int64_t *steps_as_priorities(Arena *arena, const Problem *problem, const Solution *solution);
