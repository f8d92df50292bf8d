// Undoes the processor's calling convention, which splits, widens and spills structs and wide
// integers, and makes every value on a port an integer.
#pragma once

#include "front/c_signature.h"
#include "front/llvm_unit.h"

// Leaves the unit with a top function whose parameters and result are those of the interface, one
// for one, and whose pointer parameters are known not to overlap.
void fit_top_to_interface(LlvmUnit *unit);
// Adds `void SYMBOL(void *, ...)`, which takes the address of each parameter and of the result, and
// calls the unit's top.
void add_entry_by_address(const LlvmUnit *unit, const Signature *signature, const char *symbol);
