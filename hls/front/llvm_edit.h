// Edits of LLVM's code that its C API lacks.
#pragma once

#include "front/llvm_unit.h"

// The function that stops the hardware and raises ap_error. front/library/heap.c calls it too.
#define FAILURE_MARKER "weft.fail"

// What is built next goes before the instruction, and gets its place in the source.
void position_before(const LlvmUnit *unit, LLVMValueRef instruction);
// The first instruction of a block that is neither a phi nor an alloca.
LLVMValueRef first_computation(LLVMBasicBlockRef block);
// NULL for a block with none or several.
LLVMBasicBlockRef only_successor(LLVMBasicBlockRef block);

// A new local variable of the top function. This moves the builder.
LLVMValueRef add_local(const LlvmUnit *unit, LLVMTypeRef type, const char *name);
LLVMValueRef load_local(const LlvmUnit *unit, LLVMValueRef local);

// Puts an instruction where the builder stands.
void move_instruction(const LlvmUnit *unit, LLVMValueRef instruction);
// Moves an instruction, and all before it, to a new block that jumps to the old one.
void split_block_after(const LlvmUnit *unit, LLVMValueRef instruction);

// An operand of an instruction.
typedef struct {
  LLVMValueRef user;
  unsigned operand;
} Use;

typedef VECTOR(Use) UseVector;

UseVector uses_of(const LlvmUnit *unit, LLVMValueRef value);
// The instruction before which the value must be there. For a phi, that ends the block before.
LLVMValueRef use_place(Use use);
// A phi must have one value for all edges from one block, so those change together.
void replace_use(Use use, LLVMValueRef value);

// Takes the instruction away.
void replace_instruction(LLVMValueRef instruction, LLVMValueRef value);

// A function that is declared if the module lacks it.
LLVMValueRef declare_function(const LlvmUnit *unit, const char *name, LLVMTypeRef type);
LLVMValueRef build_call(const LlvmUnit *unit, LLVMValueRef function, LLVMValueRef *arguments);
// One that is overloaded on a type.
LLVMValueRef declare_intrinsic(const LlvmUnit *unit, const char *name, LLVMTypeRef type);
// Puts the builder into a first block, with no place in the source.
void begin_function_body(const LlvmUnit *unit, LLVMValueRef function);
// Leaves the value out if the function returns nothing.
void build_function_return(const LlvmUnit *unit, LLVMValueRef function, LLVMValueRef value);

// `passes` is a pipeline as `opt -passes` takes it.
void run_passes(const LlvmUnit *unit, const char *passes);
