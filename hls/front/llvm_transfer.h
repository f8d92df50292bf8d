// memset, memcpy and memmove as loops that move a word at a time.
#pragma once

#include "front/llvm_lower.h"

// Leaves the builder in the block that follows the loop.
void lower_transfer(Lowering *lowering, LLVMValueRef call);
