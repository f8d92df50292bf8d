// Byte offsets into an object. Knowing that every offset of a pointer is `residue` plus a multiple
// of `stride` lets the hardware count strides instead of bytes, with no shifts and no masks.
#pragma once

#include "front/llvm_unit.h"

// A stride of zero means the one offset `residue`. Otherwise the residue is less than the stride.
typedef struct {
  int64_t stride, residue;
} Offsets;

// The greatest common divisor of two numbers of any sign.
int64_t common_unit(int64_t left, int64_t right);
Offsets offsets_make(int64_t stride, int64_t residue);
Offsets offsets_join(Offsets left, Offsets right);
bool offsets_overlap(Offsets left, uint64_t left_size, Offsets right, uint64_t right_size);

// `scale` times an integer, of which `shift` low bits are known to be zero and are dropped.
typedef struct {
  LLVMValueRef value;
  uint32_t shift;
  bool is_signed;
  int64_t scale;
} Term;

typedef struct {
  VECTOR(Term) terms;
  int64_t constant;
} LinearSum;

// These take an integer apart only as far as is needed to show multiples of `grain` bytes.
LinearSum address_sum(const LlvmUnit *unit, LLVMValueRef element_pointer, int64_t grain);
LinearSum length_sum(const LlvmUnit *unit, LLVMValueRef length, int64_t grain);

Offsets offsets_add(Offsets base, const LinearSum *sum);
