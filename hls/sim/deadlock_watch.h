// The part of a Verilog testbench that ends the run when a design's tasks deadlock.
#pragma once

#include "flow/flow.h"

const char *deadlock_watch_text(Arena *arena, const Design *design);
// Puts who waits for whom in place of the wires that the testbench listed after its verdict.
const char *deadlock_watch_explain(Arena *arena, const Design *design, const char *verdict);
