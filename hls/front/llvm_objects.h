// Decides from its accesses what kind of memory each object becomes.
#pragma once

#include "front/llvm_points_to.h"

typedef struct {
  Memory memory;      // all but its contents
  uint32_t word_size; // in bytes; a word of fewer bits is extended to it
  bool is_signed;     // how it is extended
  uint64_t size;      // in bytes; zero for an argument
  // The writes that make a local array a constant, which need not happen at run time.
  ValueVector initializers;
} Layout;

// Tells pointers to one value from arrays of unknown length, and finds how each is used.
void classify_pointer_arguments(LlvmUnit *unit);

// Finds the same for arrays whose elements become arguments.
void classify_scattered_arguments(LlvmUnit *unit);

// Of an alloca or a global that is defined, in bytes; zero for anything else.
uint64_t object_size(const LlvmUnit *unit, LLVMValueRef value);

// A layout for each object. Debug records must be showing as calls.
Layout *lay_out_objects(LlvmUnit *unit, PointsTo *analysis);
