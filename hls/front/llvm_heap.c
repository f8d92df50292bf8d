#include "front/llvm_heap.h"

#include "front/llvm_edit.h"
#include "front/llvm_points_to.h"
#include "front/llvm_runtime.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

enum { WORD_SIZE = 8, BLOCK_SIZE = 16 }; // the latter as in front/library/heap.c

typedef struct {
  LLVMValueRef call;
  uint64_t size;      // zero unless it is constant
  LLVMValueRef array; // the local that it would be
  LLVMValueRef value; // that stands for its result
} Allocation;

typedef VECTOR(Allocation) AllocationVector;

static bool calls_library(LLVMValueRef instruction, const char *name, unsigned argument_count) {
  LLVMValueRef function = called_function(instruction);
  return function && LLVMIsDeclaration(function) && !strcmp(value_name(function), name) &&
         LLVMGetNumArgOperands(instruction) == argument_count;
}

bool is_allocation(LLVMValueRef instruction) {
  return (calls_library(instruction, "malloc", 1) || calls_library(instruction, "calloc", 2) ||
          calls_library(instruction, "realloc", 2)) &&
         value_is_pointer(instruction);
}

static uint64_t constant_size(LLVMValueRef call) {
  int64_t size = 1, factor;
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++)
    if (!value_as_signed(LLVMGetOperand(call, index), &factor) || factor < 0 ||
        __builtin_mul_overflow(size, factor, &size))
      return 0;
  return size <= INT32_MAX ? (uint64_t)size : 0;
}

// The pointer analysis then sees what becomes of the memory. What `realloc` gives holds what it
// got.
static Allocation stand_in(const LlvmUnit *unit, LLVMValueRef call) {
  Allocation allocation = {.call = call, .size = constant_size(call)};
  LLVMTypeRef type = LLVMArrayType2(LLVMInt64TypeInContext(unit->context),
                                    MAX(divide_up(allocation.size, WORD_SIZE), 1U));
  allocation.value = allocation.array = add_local(unit, type, "allocated");
  position_before(unit, call);
  if (calls_library(call, "realloc", 2))
    allocation.value =
        LLVMBuildSelect(unit->builder, LLVMGetUndef(LLVMInt1TypeInContext(unit->context)),
                        allocation.array, LLVMGetOperand(call, 0), "");
  LLVMReplaceAllUsesWith(call, allocation.value);
  return allocation;
}

static bool outlives_call(const LlvmUnit *unit, AllocationVector allocations) {
  PointsTo analysis = find_points_to(unit);
  FOR_EACH (allocation, allocations) {
    ObjectId array = object_of(&analysis, allocation->array);
    if (targets_include(analysis.exposed, array))
      return true;
    FOR_EACH (object, analysis.objects)
      if (object->value && !LLVMIsAAllocaInst(object->value) &&
          targets_include(object->held, array))
        return true;
  }
  return false;
}

static bool may_repeat(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMBasicBlockRef home = LLVMGetInstructionParent(instruction);
  Map is_seen = {0};
  VECTOR(LLVMBasicBlockRef) pending = {0};
  PUSH(unit->scratch, &pending, home);
  while (pending.count && !map_get(&is_seen, address_key(home))) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(POP(&pending));
    for (unsigned index = 0; index < LLVMGetNumSuccessors(branch); index++)
      if (!(*map_slot(unit->scratch, &is_seen, address_key(LLVMGetSuccessor(branch, index))))++)
        PUSH(unit->scratch, &pending, LLVMGetSuccessor(branch, index));
  }
  return map_get(&is_seen, address_key(home));
}

static void use_array(const LlvmUnit *unit, const Allocation *allocation) {
  position_before(unit, allocation->call);
  if (calls_library(allocation->call, "calloc", 2))
    LLVMBuildMemSet(
        unit->builder, allocation->array, LLVMConstNull(LLVMInt8TypeInContext(unit->context)),
        LLVMConstInt(LLVMInt64TypeInContext(unit->context), allocation->size, false), 1);
  LLVMInstructionEraseFromParent(allocation->call);
}

// The library's function has the same name after a prefix, and takes sizes of 64 bits.
static LLVMValueRef call_pool(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMValueRef arguments[2];
  LLVMTypeRef types[2];
  position_before(unit, call);
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
    arguments[index] = LLVMGetOperand(call, index);
    if (!value_is_pointer(arguments[index]))
      arguments[index] = LLVMBuildIntCast2(unit->builder, arguments[index],
                                           LLVMInt64TypeInContext(unit->context), false, "");
    types[index] = LLVMTypeOf(arguments[index]);
  }
  LLVMTypeRef result =
      value_is_pointer(call) ? LLVMTypeOf(call) : LLVMVoidTypeInContext(unit->context);
  const char *name = text_format(unit->scratch, "weft_%s", value_name(called_function(call)));
  LLVMTypeRef type = LLVMFunctionType(result, types, LLVMGetNumArgOperands(call), false);
  return build_call(unit, declare_function(unit, name, type), arguments);
}

static void define_global(const LlvmUnit *unit, const char *name, LLVMValueRef contents) {
  LLVMValueRef declared =
      LLVMGetNamedGlobal(unit->module, text_format(unit->scratch, "weft_%s", name));
  LLVMValueRef defined = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), name);
  LLVMSetInitializer(defined, contents);
  LLVMSetGlobalConstant(defined, LLVMIsGlobalConstant(declared));
  LLVMReplaceAllUsesWith(declared, defined);
}

static void build_pool(const LlvmUnit *unit, bool lasts) {
  if (!lasts) { // so that a program which never frees can be called again and again
    position_before(unit, first_computation(LLVMGetEntryBasicBlock(unit->top)));
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false);
    build_call(unit, declare_function(unit, "weft_empty_heap", type), NULL);
  }
  link_library(unit);
  uint64_t blocks = divide_up(unit->source->heap_size, BLOCK_SIZE);
  LLVMTypeRef word = LLVMInt64TypeInContext(unit->context),
              count = LLVMInt32TypeInContext(unit->context);
  define_global(unit, "heap", LLVMConstNull(LLVMArrayType2(word, blocks * BLOCK_SIZE / WORD_SIZE)));
  define_global(unit, "heap_runs", LLVMConstNull(LLVMArrayType2(count, blocks)));
  define_global(unit, "heap_blocks", LLVMConstInt(count, blocks, false));
}

bool place_allocations(LlvmUnit *unit) {
  AllocationVector allocations = {0};
  ValueVector releases = {0};
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (is_allocation(instruction))
      PUSH(unit->scratch, &allocations, stand_in(unit, instruction));
    else if (calls_library(instruction, "free", 1) && !LLVMGetFirstUse(instruction))
      PUSH(unit->scratch, &releases, instruction);
  bool lasts = allocations.count && outlives_call(unit, allocations), needs_pool = lasts;
  FOR_EACH (allocation, allocations)
    needs_pool = needs_pool || !allocation->size || may_repeat(unit, allocation->call);
  FOR_EACH (release, releases) {
    if (needs_pool)
      call_pool(unit, *release);
    LLVMInstructionEraseFromParent(*release);
  }
  FOR_EACH (allocation, allocations)
    if (needs_pool) {
      LLVMReplaceAllUsesWith(allocation->value, call_pool(unit, allocation->call));
      LLVMInstructionEraseFromParent(allocation->call);
    } else {
      use_array(unit, allocation);
    }
  if (needs_pool)
    build_pool(unit, lasts);
  return needs_pool;
}
