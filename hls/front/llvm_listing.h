// The top function as it was written. The two halves of that job share one state.
#pragma once

#include "front/llvm_unit.h"
#include "ir/listing.h"

typedef struct {
  LlvmUnit *unit;
  Listing *listing;
  Map statements; // of arguments and instructions
  Map fields;     // from a struct and a position to that member's name, counting from 1
  StringVector field_names;
} Transcript;

// Changes the module, which is of no other use afterwards.
Listing list_top(LlvmUnit *unit);

// Before inlining adds to the names of members.
void note_fields(Transcript *transcript);
// Whether C spells no operator for it: a cast, or an address that is only accessed.
bool is_unspoken(const LlvmUnit *unit, LLVMValueRef instruction);
LLVMValueRef without_casts(LLVMValueRef value);
StatementId operand_statement(Transcript *transcript, LLVMValueRef value, bool is_signed);
// Its kind, texts and operands. Every instruction that it uses must have a statement.
Statement describe_instruction(Transcript *transcript, LLVMValueRef instruction);
