// Timing closure: schedule, measure, and schedule again for a shorter clock until the real one is
// met.
#pragma once

#include "synth/measure.h"

// Replaces the design and its measurement by the first that meets the clock, or else the fastest.
void close_timing(Arena *arena, const Program *program, const Settings *settings,
                  const char *directory, Design *design, Measurement *measurement);
