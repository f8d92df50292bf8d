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

// Sets aside the pragmas in all other functions, and those about them.
void refuse_unused_directives(LlvmUnit *unit, ValueVector used);
CallWishes call_wishes(LlvmUnit *unit, LLVMValueRef function);
void note_call_outcomes(LlvmUnit *unit, LLVMValueRef function, CallFacts facts);

bool function_holds(LlvmUnit *unit, LLVMValueRef function, const Directive *directive);
