// A call through a pointer becomes a choice among the functions whose address is taken and whose
// type fits. Where the pointer turns out to be constant, the choice folds away.
#pragma once

#include "front/llvm_unit.h"

void resolve_function_pointers(const LlvmUnit *unit);
