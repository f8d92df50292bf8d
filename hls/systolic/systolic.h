// From recurrence equations or a loop nest to hardware.
#pragma once

#include "flow/settings.h"
#include "front/front.h"

bool source_is_systolic(const Source *source, const Settings *settings);
// Fills in `systolic`, at a cost that does not depend on the parameters' values. Equations have no
// graph yet.
Program systolic_analyze(Arena *arena, const Source *source);
// Gives that program its hardware: an array, or else loops. Returns NULL, or a clause that says
// what is too large for that.
const char *systolic_build(Arena *arena, Program *program, const Source *source,
                           const Settings *settings);
