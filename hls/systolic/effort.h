// isl's context, and the limit on its work. That is counted in isl's operations, so an input is
// refused on all machines or on none.
#pragma once

#include "support/diagnostic.h"

#include <isl/ctx.h>

// The context in which every system is made.
isl_ctx *effort_context(void);
// Starts a stage with a quota of its own. `task` says what it does, as in "checking the equations",
// and `way_out` what the user may do if it is refused.
void effort_begin(Location location, const char *task, const char *way_out);
// Between these, isl gives NULL past so many operations. The stage then has its whole quota again.
void effort_try(unsigned long operations);
void effort_resume(void);
