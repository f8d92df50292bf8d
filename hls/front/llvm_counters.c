// LLVM turns a pointer that a loop compares with its limit, as in `for (p = a; p < a + 64; p++)`,
// into a count of bytes. That hides the word size from the pointer analysis and from subscripts.
#include "front/llvm_counters.h"

#include "front/llvm_edit.h"
#include "support/number.h"

enum { MOST_MEMBERS = 32, MOST_ZEROS = 16 };

// Phis, sums and selects that are made only of one another and of multiples of 2^zeros.
typedef struct {
  LLVMValueRef items[MOST_MEMBERS];
  uint32_t count, zeros;
} Web;

static bool web_includes(const Web *web, LLVMValueRef value) {
  FOR_EACH (member, *web)
    if (*member == value)
      return true;
  return false;
}

static int first_number(LLVMValueRef member) { return value_opcode(member) == LLVMSelect; }

static bool take_in(Web *web, LLVMValueRef value) {
  int64_t number;
  LLVMOpcode opcode = LLVMIsAInstruction(value) ? value_opcode(value) : 0;
  if (value_as_signed(value, &number)) {
    web->zeros = MIN(web->zeros, trailing_zeros(number));
  } else if (opcode == LLVMShl && LLVMGetNSW(value) &&
             value_as_signed(LLVMGetOperand(value, 1), &number)) {
    web->zeros = MIN(web->zeros, (uint32_t)number);
  } else if (!web_includes(web, value)) {
    if (web->count == MOST_MEMBERS ||
        (opcode != LLVMPHI && opcode != LLVMSelect && (opcode != LLVMAdd || !LLVMGetNSW(value))))
      return false;
    web->items[web->count++] = value;
  }
  return web->zeros;
}

static bool find_web(Web *web, LLVMValueRef root) {
  *web = (Web){.zeros = MOST_ZEROS};
  bool is_whole = take_in(web, root);
  for (uint32_t next = 0; is_whole && next < web->count; next++)
    for (int index = first_number(web->items[next]);
         is_whole && index < LLVMGetNumOperands(web->items[next]); index++)
      is_whole = take_in(web, LLVMGetOperand(web->items[next], index));
  return is_whole && web->count;
}

static LLVMValueRef shift_for(const LlvmUnit *unit, Use use, LLVMValueRef value, uint64_t amount) {
  position_before(unit, use_place(use));
  LLVMValueRef shifted =
      LLVMBuildShl(unit->builder, value, LLVMConstInt(LLVMTypeOf(value), amount, false), "");
  if (LLVMIsAInstruction(shifted))
    LLVMSetNSW(shifted, true);
  return shifted;
}

static void divide_operands(const LlvmUnit *unit, const Web *web, LLVMValueRef member) {
  uint32_t count = LLVMGetNumOperands(member);
  LLVMValueRef *old = NEW_ARRAY(unit->scratch, LLVMValueRef, count);
  for (uint32_t index = 0; index < count; index++)
    old[index] = LLVMGetOperand(member, index);
  for (uint32_t index = first_number(member); index < count; index++) {
    Use use = {member, index};
    int64_t number;
    if (value_as_signed(old[index], &number))
      replace_use(use, LLVMConstInt(LLVMTypeOf(member), number / (1 << web->zeros), true));
    else if (!web_includes(web, old[index]))
      replace_use(use,
                  shift_for(unit, use, LLVMGetOperand(old[index], 0),
                            LLVMConstIntGetZExtValue(LLVMGetOperand(old[index], 1)) - web->zeros));
  }
}

static void divide_web(const LlvmUnit *unit, const Web *web) {
  FOR_EACH (member, *web) {
    UseVector uses = uses_of(unit, *member);
    FOR_EACH (use, uses)
      if (!web_includes(web, use->user))
        replace_use(*use, shift_for(unit, *use, *member, web->zeros));
  }
  FOR_EACH (member, *web)
    divide_operands(unit, web, *member);
}

static bool adds_bytes(const LlvmUnit *unit, LLVMValueRef instruction) {
  return LLVMIsAGetElementPtrInst(instruction) && LLVMGetNumOperands(instruction) == 2 &&
         LLVMGetGEPSourceElementType(instruction) == LLVMInt8TypeInContext(unit->context) &&
         LLVMTypeOf(LLVMGetOperand(instruction, 1)) == LLVMInt64TypeInContext(unit->context);
}

bool scale_byte_counters(const LlvmUnit *unit) {
  bool changed = false;
  Web web;
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (adds_bytes(unit, instruction) && find_web(&web, LLVMGetOperand(instruction, 1))) {
      divide_web(unit, &web);
      changed = true;
    }
  return changed;
}
