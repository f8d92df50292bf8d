// How a recursive function divides into leaves and inner calls.
#pragma once

#include "front/llvm_unit.h"

// A branch or switch that may make a call a leaf.
typedef struct {
  LLVMValueRef terminator;
  bool *makes_leaf; // for each successor
} Decider;

typedef struct {
  ValueVector calls; // that the function makes of itself
  uint32_t width;    // how many of them each inner call makes; zero if that varies
  VECTOR(Decider) deciders;
} RecursionShape;

RecursionShape find_recursion_shape(const LlvmUnit *unit, LLVMValueRef function);
