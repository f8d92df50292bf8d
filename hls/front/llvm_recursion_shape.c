// Each block is visited once for each number of calls that may come before it.
#include "front/llvm_recursion_shape.h"

enum { WIDEST = 31 }; // so that a set of such numbers fits a word

typedef struct {
  LLVMBasicBlockRef block;
  uint32_t calls_made;
} Visit;

typedef VECTOR(LLVMBasicBlockRef) BlockStack;

static Map blocks_before_calls(const LlvmUnit *unit, ValueVector calls) {
  Map may_call = {0};
  BlockStack pending = {0};
  FOR_EACH (call, calls)
    PUSH(unit->scratch, &pending, LLVMGetInstructionParent(*call));
  while (pending.count) {
    LLVMBasicBlockRef block = POP(&pending);
    if ((*map_slot(unit->scratch, &may_call, address_key(block)))++)
      continue;
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block))
      if (LLVMIsAInstruction(LLVMGetUser(use)))
        PUSH(unit->scratch, &pending, LLVMGetInstructionParent(LLVMGetUser(use)));
  }
  return may_call;
}

static void add_decider(const LlvmUnit *unit, RecursionShape *shape, const Map *may_call,
                        LLVMValueRef terminator) {
  unsigned count = LLVMGetNumSuccessors(terminator), leaves = 0;
  Decider decider = {terminator, NEW_ARRAY(unit->scratch, bool, count)};
  for (unsigned index = 0; index < count; index++)
    leaves += decider.makes_leaf[index] =
        !map_get(may_call, address_key(LLVMGetSuccessor(terminator, index)));
  if (leaves && leaves < count)
    PUSH(unit->scratch, &shape->deciders, decider);
}

RecursionShape find_recursion_shape(const LlvmUnit *unit, LLVMValueRef function) {
  Arena *arena = unit->scratch;
  RecursionShape shape = {0};
  Map calls_in = {0}, seen = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (called_function(instruction) == function) {
      PUSH(arena, &shape.calls, instruction);
      ++*map_slot(arena, &calls_in, address_key(LLVMGetInstructionParent(instruction)));
    }
  Map may_call = blocks_before_calls(unit, shape.calls);
  VECTOR(Visit) pending = {0};
  PUSH(arena, &pending, (Visit){LLVMGetEntryBasicBlock(function), 0});
  while (pending.count) {
    Visit visit = POP(&pending);
    uint32_t *numbers = map_slot(arena, &seen, address_key(visit.block));
    if (*numbers >> visit.calls_made & 1)
      continue;
    *numbers |= 1U << visit.calls_made;
    uint32_t made = visit.calls_made + map_get(&calls_in, address_key(visit.block));
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(visit.block);
    bool ends_inner_call = made && LLVMIsAReturnInst(terminator);
    if (made > WIDEST || (ends_inner_call && shape.width && shape.width != made))
      return (RecursionShape){.calls = shape.calls};
    shape.width = ends_inner_call ? made : shape.width;
    if (!made)
      add_decider(unit, &shape, &may_call, terminator);
    for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++)
      PUSH(arena, &pending, (Visit){LLVMGetSuccessor(terminator, index), made});
  }
  return shape;
}
