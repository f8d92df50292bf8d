// Regroups sums and products of floats where the user has allowed it, by LLVM's `reassoc` flag.
#pragma once

#include "front/llvm_unit.h"

void reassociate_floats(const LlvmUnit *unit);
