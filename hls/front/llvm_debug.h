// What debug information says of the source: places, and the names of variables and labels.
#pragma once

#include "front/llvm_unit.h"

// Of an instruction, a function or a global variable. The line is zero where LLVM has lost it.
Location value_location(LlvmUnit *unit, LLVMValueRef value);
// The same for an error message: it falls back on the instruction's neighbours.
Location nearest_location(LlvmUnit *unit, LLVMValueRef instruction);

// The PIPELINE of a loop or function that holds the instruction, or a call that it was inlined at.
const Directive *enclosing_pipeline(LlvmUnit *unit, LLVMValueRef instruction,
                                    bool of_functions_only);

// Whether it is written in a loop or function that has DATAFLOW.
bool is_in_dataflow(LlvmUnit *unit, LLVMValueRef instruction);

// Of the `for`, `while` or `do` that a branch closes; NOWHERE if it closes none.
Location loop_location(LlvmUnit *unit, LLVMValueRef branch);
// LLVM's passes lose labels, so this notes beforehand which loops have one.
void record_loop_labels(LlvmUnit *unit);
// If the branch closes a `for`, `while` or `do`, gives the header that loop's place, call and
// label.
void describe_loop(LlvmUnit *unit, LLVMValueRef branch, Block *header);

typedef struct {
  const char *name; // NULL where there is none
  Location location;
  bool is_array;
} Variable;

// Turns debug records, which the C API cannot walk, into calls of llvm.dbg.*, or back.
void show_debug_records(const LlvmUnit *unit, bool as_calls);
// The value that such a call says is a variable or its address, or NULL.
LLVMValueRef described_value(LLVMValueRef call);
Variable described_variable(LlvmUnit *unit, LLVMValueRef call);
// LLVM's passes may drop the record of a variable of a loop's body, so this ties each to its
// alloca.
void remember_declarations(LlvmUnit *unit);
// Of a global, or of an alloca that has been tied so.
Variable object_variable(LlvmUnit *unit, LLVMValueRef object);
// The name in a call of llvm.dbg.label.
const char *described_label(LlvmUnit *unit, LLVMValueRef call);
// The number that the variable is, or that it points to. The width is zero for anything else.
ValueType described_type(const LlvmUnit *unit, LLVMValueRef call, bool is_pointer);
ValueType described_result(const LlvmUnit *unit, LLVMValueRef function);
Variable global_variable(LlvmUnit *unit, LLVMValueRef global);
