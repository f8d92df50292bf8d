#include "front/llvm_contents.h"

#include "front/llvm_values.h"

#include <string.h>

static Bits scalar_bits(Lowering *lowering, LLVMValueRef constant) {
  if (LLVMIsAConstantFP(constant))
    constant = float_as_integer(lowering->unit, constant);
  if (LLVMIsAConstantInt(constant) &&
      type_width(lowering->unit, LLVMTypeOf(constant)) <= MAXIMUM_WIDTH)
    return integer_bits(constant); // sparing the graph a node for each word of a table
  NodeId node = stored_form_of(lowering, constant);
  if (!node_is_constant(lowering->builder->graph, node))
    refuse_value(lowering, constant);
  return constant_bits(lowering->builder->graph, node);
}

static void write_constant(Lowering *lowering, LLVMValueRef constant, uint8_t *bytes) {
  const LlvmUnit *unit = lowering->unit;
  LLVMTypeRef type = LLVMTypeOf(constant);
  uint64_t size = LLVMStoreSizeOfType(unit->layout, type);
  if (LLVMIsNull(constant) || LLVMIsUndef(constant)) {
    memset(bytes, 0, size);
  } else if (LLVMGetTypeKind(type) == LLVMStructTypeKind ||
             LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
             LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
    LLVMValueRef member;
    for (uint32_t index = 0; (member = LLVMGetAggregateElement(constant, index)); index++) {
      uint64_t offset = 0;
      member_type(unit, type, index, &offset);
      write_constant(lowering, member, bytes + offset);
    }
  } else {
    Bits bits = scalar_bits(lowering, constant);
    memcpy(bytes, bits.words, size); // the host is little-endian, as the C is
  }
}

static uint8_t *global_bytes(Lowering *lowering, ObjectId object) {
  uint8_t *bytes = NEW_ARRAY(lowering->unit->scratch, uint8_t, lowering->layouts[object].size);
  write_constant(lowering, LLVMGetInitializer(lowering->analysis.objects.items[object].value),
                 bytes);
  return bytes;
}

static void apply_initializer(Lowering *lowering, LLVMValueRef instruction, uint8_t *bytes) {
  Accesses accesses = accesses_of(lowering->unit, instruction);
  Access write = accesses.items[accesses.count - 1];
  bytes += targets_of(&lowering->analysis, write.pointer).offsets.residue;
  if (write.value) {
    write_constant(lowering, write.value, bytes);
    return;
  }
  LLVMValueRef source = LLVMGetOperand(instruction, TRANSFER_SOURCE);
  if (LLVMIsAMemSetInst(instruction)) {
    memset(bytes, (int)LLVMConstIntGetZExtValue(source), write.size);
    return;
  }
  Targets from = targets_of(&lowering->analysis, source);
  memcpy(bytes, global_bytes(lowering, from.objects.items[0]) + from.offsets.residue, write.size);
}

static uint8_t *object_bytes(Lowering *lowering, ObjectId object) {
  if (LLVMIsAGlobalVariable(lowering->analysis.objects.items[object].value))
    return global_bytes(lowering, object);
  const Layout *layout = &lowering->layouts[object];
  uint8_t *bytes = NEW_ARRAY(lowering->unit->scratch, uint8_t, layout->size);
  FOR_EACH (instruction, layout->initializers)
    apply_initializer(lowering, *instruction, bytes);
  return bytes;
}

const uint64_t *initial_contents(Lowering *lowering, ObjectId object) {
  const Layout *layout = &lowering->layouts[object];
  const uint8_t *bytes = object_bytes(lowering, object);
  uint64_t limbs = words_for_width(layout->memory.width), *contents = NULL;
  for (uint64_t offset = 0; offset < layout->size; offset++) {
    if (!bytes[offset])
      continue;
    if (!contents)
      contents = NEW_ARRAY(lowering->unit->arena, uint64_t, layout->memory.length *limbs);
    uint8_t *word = (uint8_t *)&contents[offset / layout->word_size * limbs];
    word[offset % layout->word_size] = bytes[offset];
  }
  return contents;
}
