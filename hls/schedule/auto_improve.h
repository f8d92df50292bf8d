// Shortens a schedule by placing its operations again in other orders.
#pragma once

#include "schedule/problem.h"

// Each operation as soon as it can go, taken by least key, but never before its predecessors.
void place_by_keys(const Problem *problem, const int64_t *keys, Solution *solution);

// Stops at `goal` steps or after `rounds`, each of two passes. Returns the rounds that it used.
uint32_t improve_schedule(const Problem *problem, Solution *best, uint32_t goal, uint32_t rounds);

// Brings forward the exits that are later than in `reference`, where that costs nothing.
void hasten_exits(const Problem *problem, const Solution *reference, Solution *best);
