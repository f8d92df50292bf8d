// Only the outside can observe an access, so `volatile` matters on arguments and nowhere else.
#pragma once

#include "front/llvm_unit.h"

// After inlining: marks the arguments that a volatile access may reach, and makes every other
// access plain.
void settle_volatile_accesses(const LlvmUnit *unit);
