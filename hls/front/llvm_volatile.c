#include "front/llvm_volatile.h"

#include "front/llvm_local_streams.h"
#include "front/llvm_points_to.h"

enum { TRANSFER_IS_VOLATILE = 3 };

static bool is_volatile(LLVMValueRef instruction) {
  if (is_transfer(instruction))
    return !LLVMIsNull(LLVMGetOperand(instruction, TRANSFER_IS_VOLATILE));
  return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
         LLVMGetVolatile(instruction);
}

static void make_plain(const LlvmUnit *unit, LLVMValueRef instruction) {
  if (is_transfer(instruction))
    LLVMSetOperand(instruction, TRANSFER_IS_VOLATILE,
                   LLVMConstNull(LLVMInt1TypeInContext(unit->context)));
  else
    LLVMSetVolatile(instruction, false);
}

// Returns whether there is any, or a stream.
static bool mark_arguments(const LlvmUnit *unit, PointsTo *analysis, LLVMValueRef pointer) {
  bool is_observed = false;
  IndexVector objects = real_objects(targets_of(analysis, pointer));
  FOR_EACH (number, objects) {
    const Object *object = &analysis->objects.items[*number];
    if (object->argument)
      object->argument->is_volatile = true;
    is_observed |= object->argument || local_stream_of(unit, object->value);
  }
  return is_observed;
}

void settle_volatile_accesses(const LlvmUnit *unit) {
  ValueVector instructions = {0};
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (is_volatile(instruction))
      PUSH(unit->scratch, &instructions, instruction);
  if (!instructions.count)
    return;
  PointsTo analysis = find_points_to(unit);
  FOR_EACH (instruction, instructions) {
    Accesses accesses = accesses_of(unit, *instruction);
    bool is_observed = false;
    for (uint32_t index = 0; index < accesses.count; index++)
      is_observed |= mark_arguments(unit, &analysis, accesses.items[index].pointer);
    if (!is_observed)
      make_plain(unit, *instruction);
  }
}
