// What the source says of likely paths, on its way through LLVM's passes to the graph. Chances
// travel as the odds of branches. The law of a loop waits here, and finds its loop again by place.
#pragma once

#include "front/llvm_unit.h"
#include "support/distribution.h"

// LLVM rotates a loop by copying its first branch to before it, as a guard.
typedef enum { GUARD_NONE, GUARD_OF_TEST, GUARD_OF_BREAK } GuardKind;

// Of a loop, or of a recursion that makes one call at a time.
typedef struct {
  Distribution trips; // of the body
  SourceSpan loop;    // without a file for a recursion
  SourceSpan test;    // holds the branches that come before the body
  GuardKind guard;
  bool is_split; // LLVM has made a nest of it, which only the odds of its test describe
} TripLaw;

typedef struct Likelihoods {
  VECTOR(TripLaw) laws;
} Likelihoods;

// Follows the DISTRIBUTION pragmas, while functions are still as clang wrote them. The unit gets
// its likelihoods if there are any, as from those or from __builtin_expect.
void follow_distributions(LlvmUnit *unit);
// Runs LLVM's passes that rotate loops, and keeps the odds true.
void rotate_with_odds(LlvmUnit *unit, const char *passes);
// Gives the loops of the lowered graph their laws.
void attach_trip_laws(const LlvmUnit *unit, Graph *graph);
