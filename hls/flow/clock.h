// Holds a design that will not be measured to its clock, by the estimate.
#pragma once

#include "flow/flow.h"

// The shortest period that the estimated longest path allows.
Picoseconds design_period(const Design *design, const Library *library);

// Warns of a miss that the estimate's own error could explain. A larger one is an error, which
// names a period that can be met.
void require_clock(Arena *arena, const Program *program, const Settings *settings,
                   const Design *design);
