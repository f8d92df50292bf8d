// Finds the objects that pragmas for arrays name, and has the wishes stay with them through LLVM's
// passes.
#pragma once

#include "front/llvm_unit.h"

// Returns its first argument, which C promises to be below its second.
#define SUBSCRIPT_MARKER "weft.subscript"

// Once all calls are inlined and the arguments' kinds are known, and before the program is
// simplified.
void follow_array_pragmas(LlvmUnit *unit);
// For an alloca or a global; they count bytes. NULL if there are none.
const ArrayWishes *object_wishes(const LlvmUnit *unit, LLVMValueRef object);
