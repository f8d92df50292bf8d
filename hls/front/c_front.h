// The stages of the C front end, for those who put a module together themselves.
#pragma once

#include "front/llvm_unit.h"

// These take a unit that has its module, its top and its interface. The first only inlines.
void flatten_top(LlvmUnit *unit);
Graph *build_generated_top(LlvmUnit *unit);
