// Finds the top function, by its symbol or by the name that its source gives it.
#pragma once

#include "front/llvm_unit.h"

LLVMValueRef find_top(const LlvmUnit *unit);
// A C++ name without its scopes, template arguments and parameters; any other symbol as it is.
const char *plain_name(Arena *arena, const char *symbol);
