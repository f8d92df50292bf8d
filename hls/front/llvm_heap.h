// Gives `malloc` and its kin their memory. If each runs at most once in a call, for a constant
// size, and nothing that it gives outlives the call, each is a local array. Otherwise all use one
// pool.
#pragma once

#include "front/llvm_unit.h"

bool is_allocation(LLVMValueRef instruction);

// For a program that is all in its top function. Returns whether it now calls the pool's functions,
// which are yet to be inlined.
bool place_allocations(LlvmUnit *unit);
