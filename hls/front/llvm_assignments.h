// Keeps the source's assignments visible through LLVM's promotion of variables to values, which
// would otherwise leave nothing of `x = a` or `x = 5`.
#pragma once

#include "front/llvm_debug.h"

// Passes each value that is stored to a plain variable through a call.
void mark_assignments(LlvmUnit *unit);

typedef struct {
  const char *variable; // NULL unless the instruction is such a call
  LLVMValueRef value;
  bool is_signed;
} MarkedAssignment;

MarkedAssignment marked_assignment(LLVMValueRef instruction);
