// The calls of include/weft/stream.h become volatile accesses of the stream's first word, which
// LLVM neither drops nor reorders. Arrays in order are streams too, once their order is proven.
#pragma once

#include "front/llvm_unit.h"

// Makes those accesses, finds which way each stream goes, and refuses every other use of one. Calls
// are inlined already.
void classify_streams(LlvmUnit *unit);
// The same for arrays in order, whose loads then stay as they are written.
void classify_sequences(LlvmUnit *unit);

// Whether a load asks if its stream has a word, or room.
bool is_stream_probe(const LlvmUnit *unit, LLVMValueRef load);
