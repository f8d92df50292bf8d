// isl's context, and the limit on its work. That is counted in isl's operations, so an input is
// refused on all machines or on none. Processor time bounds the rare input whose operations are
// slow.
#pragma once

#include "support/diagnostic.h"

#include <isl/ctx.h>

// The context in which every system is made.
isl_ctx *effort_context(void);

typedef enum {
  EFFORT_EQUATIONS,
  EFFORT_NESTS,
  EFFORT_LOCALISING,
  EFFORT_SCHEDULING,
  EFFORT_MAPPING,
  EFFORT_HARDWARE
} EffortStage;

// Each stage has a quota of its own, past which the input is refused at that location.
void effort_begin(EffortStage stage, Location location);
void effort_end(void);
// Between these, isl gives NULL past so many operations. The stage then has its whole quota again.
void effort_try(unsigned long operations);
void effort_resume(void);
