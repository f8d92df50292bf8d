// Starting everything as soon as possible leaves results waiting in registers.
#pragma once

#include "schedule/problem.h"

// Starts operations later where that holds fewer bits. Those without successors stay where they
// are.
void postpone_operations(Arena *arena, const Problem *problem, Solution *solution);
