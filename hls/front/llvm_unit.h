// The user's program as one LLVM module, and the questions that every stage asks of its values.
#pragma once

#include "front/front.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef VECTOR(LLVMValueRef) ValueVector;

typedef struct {
  Arena *arena;   // for what the graph keeps
  Arena *scratch; // for what ends with the front end
  const Source *source;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  LLVMBuilderRef builder;
  LLVMValueRef top;
  Interface *interface;
  uint32_t call_depth; // of a recursive program, if proven; else zero
  Map string_numbers;  // from LLVM's copy of a name to ours, counting from 1
  StringVector strings;
  StringMap loop_labels; // from where a loop is written to its label in `strings`
  VECTOR(ArrayWishes *) array_wishes;
  VECTOR(Memory) local_streams;
  Map call_numbers; // from where a call was inlined to its place in `calls`, counting from 1
  VECTOR(const InlinedCall *) calls;
  struct Likelihoods *likelihoods; // see front/llvm_likelihoods.h; NULL where there are none
} LlvmUnit;

LlvmUnit unit_create(Arena *arena, const Source *source);
void unit_destroy(LlvmUnit *unit);
// Of what clang has written.
LLVMModuleRef parse_bitcode(const LlvmUnit *unit, const char *bytes, size_t size);

#define FOR_EACH_GLOBAL(global, module)                                                            \
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;                                   \
       (global) = LLVMGetNextGlobal(global))
#define FOR_EACH_USE(use, value)                                                                   \
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; (use) = LLVMGetNextUse(use))
#define FOR_EACH_BLOCK(block, function)                                                            \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       (block) = LLVMGetNextBasicBlock(block))
#define FOR_EACH_FUNCTION(function, module)                                                        \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       (function) = LLVMGetNextFunction(function))
#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
  for (LLVMValueRef instruction = first_instruction(function); instruction;                        \
       (instruction) = next_instruction(instruction))

static inline uint64_t address_key(const void *address) { return (uint64_t)(uintptr_t)address; }

// These go through all the blocks of a function, and end with NULL.
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);

const char *value_name(LLVMValueRef value);
// Without what LLVM adds after a dot to make it unique.
const char *written_name(Arena *arena, LLVMValueRef value);
bool name_starts_with(LLVMValueRef value, const char *prefix);
// Of an instruction or a constant expression; zero for any other value.
LLVMOpcode value_opcode(LLVMValueRef value);
bool value_is_pointer(LLVMValueRef value);
bool type_is_integer(LLVMTypeRef type);
// Whether it is float or double.
bool type_is_float(LLVMTypeRef type);
bool type_is_void(LLVMTypeRef type);
LLVMTypeRef result_type(LLVMValueRef function);
bool is_conditional_branch(LLVMValueRef instruction);
// Whether the value is an integer constant of at most 64 bits, and which.
bool value_as_signed(LLVMValueRef value, int64_t *number);
Bits integer_bits(LLVMValueRef constant);
// A struct or array is as wide as it is in memory.
uint32_t type_width(const LlvmUnit *unit, LLVMTypeRef type);
// The type of one member of a struct or array, whose place in bytes is added to `offset`.
LLVMTypeRef member_type(const LlvmUnit *unit, LLVMTypeRef type, uint32_t index, uint64_t *offset);

// The function that an instruction calls by name, or NULL.
LLVMValueRef called_function(LLVMValueRef instruction);
bool is_call_to(LLVMValueRef instruction, const char *prefix);
// The calls that name a function.
ValueVector calls_of(const LlvmUnit *unit, LLVMValueRef function);

// The place is a parameter's number counting from 1, or LLVMAttributeFunctionIndex.
void add_attribute(const LlvmUnit *unit, LLVMValueRef function, int place, const char *name);
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
void remove_attribute(LLVMValueRef function, const char *name);
// LLVM may then merge its calls, and drop those whose result is unused.
void mark_as_pure(const LlvmUnit *unit, LLVMValueRef function);
unsigned metadata_kind(const LlvmUnit *unit, const char *name);
