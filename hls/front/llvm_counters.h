// Counters of bytes that move by whole words become counters of words.
#pragma once

#include "front/llvm_unit.h"

// Returns whether there were any.
bool scale_byte_counters(const LlvmUnit *unit);
