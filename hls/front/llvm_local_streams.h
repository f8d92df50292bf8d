// Streams that are variables. Each becomes an object of its own, of two words, which the graph has
// as STREAM_WORD and STREAM_STATUS.
#pragma once

#include "front/llvm_unit.h"

// A call of include/weft/stream.h. Its first operand is the stream, and its last the word's size.
typedef struct {
  LLVMValueRef call;
  bool is_probe, is_writer;
} StreamCall;

typedef VECTOR(StreamCall) StreamCalls;

// Points the calls at those objects. A probe is left to ask only about arguments.
void separate_local_streams(LlvmUnit *unit, StreamCalls calls);

// What an object stands for, if it is one of those; else NULL.
const Memory *local_stream_of(const LlvmUnit *unit, LLVMValueRef object);
