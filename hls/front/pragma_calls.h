// The pragmas that decide whether a function is copied or shared: INLINE, and ALLOCATION of a
// function. Inlining settles them, so their outcomes are noted here.
#pragma once

#include "front/llvm_unit.h"

typedef struct {
  bool is_inlined, inlines_callees;
  uint32_t most_copies; // zero for any number
} CallWishes;

typedef struct {
  double copies;
  bool is_shared, is_recursive, is_in_pipeline, is_in_task;
} CallFacts;

typedef VECTOR(Directive *) CallPragmas;

// Those that are about each function. It sets aside every pragma in, or about, any other function.
CallPragmas *sort_call_pragmas(LlvmUnit *unit, ValueVector used);
CallWishes call_wishes(CallPragmas pragmas);
void note_call_outcomes(Arena *arena, CallPragmas pragmas, const char *function, CallFacts facts);

bool function_holds(LlvmUnit *unit, LLVMValueRef function, const Directive *directive);
