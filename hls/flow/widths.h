// The ways to meet --unroll: its copies of a body are shared out among the loops of each hot nest.
#pragma once

#include "flow/moves.h"

typedef VECTOR(Plan) PlanVector;

// Each has the widths of the hot nests pinned. The first unrolls from the inside out; the others
// jam outer loops instead, where that gives as many copies.
PlanVector plans_of_width(Arena *arena, const Plan *plan, SiteVector sites, uint32_t copies);
