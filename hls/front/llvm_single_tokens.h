// An actor's pointer is one token unless an edge says otherwise. This catches the function that
// takes it for an array, which would else compute on words that are not there.
#pragma once

#include "front/c_signature.h"
#include "front/llvm_unit.h"

// The unit's top is an instance of the function. `pointers` are numbers of its parameters.
void refuse_indexed_tokens(LlvmUnit *unit, const Signature *signature, IndexVector pointers);
