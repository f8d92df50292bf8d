// Edits of LLVM's code that its C API lacks.
#pragma once

#include "front/llvm_unit.h"

// The function that stops the hardware and raises ap_error. front/library/heap.c calls it too.
#define FAILURE_MARKER "weft.fail"

// What is built next goes before the instruction, and gets its place in the source.
void position_before(const Unit *unit, LLVMValueRef instruction);
// The first instruction of a block that is neither a phi nor an alloca.
LLVMValueRef first_computation(LLVMBasicBlockRef block);
// NULL for a block with none or several.
LLVMBasicBlockRef only_successor(LLVMBasicBlockRef block);

// A new local variable of the top function. This moves the builder.
LLVMValueRef add_local(const Unit *unit, LLVMTypeRef type, const char *name);
LLVMValueRef load_local(const Unit *unit, LLVMValueRef local);

// Puts an instruction where the builder stands.
void move_instruction(const Unit *unit, LLVMValueRef instruction);
// Moves an instruction, and all before it, to a new block that jumps to the old one.
void split_block_after(const Unit *unit, LLVMValueRef instruction);

// An operand of an instruction.
typedef struct {
  LLVMValueRef user;
  unsigned operand;
} Use;

typedef VECTOR(Use) UseVector;

UseVector uses_of(const Unit *unit, LLVMValueRef value);
// The instruction before which the value must be there. For a phi, that ends the block before.
LLVMValueRef use_place(Use use);
// A phi must have one value for all edges from one block, so those change together.
void replace_use(Use use, LLVMValueRef value);

// A function that is declared if the module lacks it.
LLVMValueRef declare_function(const Unit *unit, const char *name, LLVMTypeRef type);
LLVMValueRef build_call(const Unit *unit, LLVMValueRef function, LLVMValueRef *arguments);
