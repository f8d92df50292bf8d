// How C would have written an instruction. This undoes clang's idioms, such as `x + -1` for `x--`.
#include "front/llvm_assignments.h"
#include "front/llvm_edit.h"
#include "front/llvm_intrinsics.h"
#include "front/llvm_listing.h"
#include "support/number.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// The test for zero that clang puts under `!`.
static bool is_negated_test(LLVMValueRef value) {
  LLVMUseRef use = LLVMIsAICmpInst(value) ? LLVMGetFirstUse(value) : NULL;
  return use && !LLVMGetNextUse(use) && name_starts_with(value, "tobool") &&
         name_starts_with(LLVMGetUser(use), "lnot");
}

static bool is_cast(LLVMValueRef value) {
  static const LLVMOpcode casts[] = {LLVMTrunc,    LLVMZExt,    LLVMSExt,
                                     LLVMFPTrunc,  LLVMFPExt,   LLVMPtrToInt,
                                     LLVMIntToPtr, LLVMBitCast, LLVMFreeze};
  for (size_t index = 0; index < COUNT_OF(casts); index++)
    if (value_opcode(value) == casts[index])
      return true;
  return is_negated_test(value);
}

LLVMValueRef without_casts(LLVMValueRef value) {
  while (is_cast(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

static bool is_address(LLVMValueRef value) { return value_opcode(value) == LLVMGetElementPtr; }

// Whether it selects within what its pointer points to, and does not step to a neighbour.
static bool goes_inside(LLVMValueRef address) {
  return is_address(address) && LLVMGetNumOperands(address) > 2 &&
         LLVMIsAConstant(LLVMGetOperand(address, 1)) && LLVMIsNull(LLVMGetOperand(address, 1));
}

bool is_unspoken(const LlvmUnit *unit, LLVMValueRef instruction) {
  if (!is_address(instruction))
    return is_cast(instruction) || is_annotation(instruction) || LLVMIsAAllocaInst(instruction) ||
           (LLVMIsATerminatorInst(instruction) && !LLVMIsAReturnInst(instruction));
  UseVector uses = uses_of(unit, instruction);
  FOR_EACH (use, uses)
    if (!LLVMIsALoadInst(use->user) && !(LLVMIsAStoreInst(use->user) && use->operand == 1) &&
        !goes_inside(use->user))
      return false;
  return true;
}

static const char *number_text(Arena *arena, LLVMValueRef constant, bool is_signed) {
  if (LLVMIsAConstantFP(constant)) {
    LLVMBool loses_bits;
    bool is_single = LLVMGetTypeKind(LLVMTypeOf(constant)) == LLVMFloatTypeKind;
    return text_format(arena, "%.*g", is_single ? 7 : 15,
                       LLVMConstRealGetDouble(constant, &loses_bits));
  }
  if (!LLVMIsAConstantInt(constant) || LLVMGetIntTypeWidth(LLVMTypeOf(constant)) > MAXIMUM_WIDTH)
    return LLVMIsUndef(constant) ? "undefined" : LLVMIsNull(constant) ? "0" : "{...}";
  Bits value = integer_bits(constant);
  return is_signed && value.width > 1 && bits_is_negative(value)
             ? text_format(arena, "-%s", bits_to_text(arena, bits_negate(value), 10))
             : bits_to_text(arena, value, 10);
}

// LLVM makes a name unique with what follows a dot.
static StatementId object_named(Transcript *transcript, const char *name) {
  name += *name == '.';
  return listing_object(transcript->listing,
                        *name ? text_copy(transcript->unit->arena, name, strcspn(name, "."))
                              : "unnamed");
}

StatementId operand_statement(Transcript *transcript, LLVMValueRef value, bool is_signed) {
  value = without_casts(value);
  while (LLVMIsAConstantExpr(value))
    value = LLVMGetOperand(value, 0);
  const char *variable =
      LLVMIsAGlobalVariable(value) ? global_variable(transcript->unit, value).name : NULL;
  if (variable || LLVMIsAGlobalValue(value) || LLVMIsAAllocaInst(value))
    return object_named(transcript, variable ? variable : value_name(value));
  if (LLVMIsAInlineAsm(value))
    return object_named(transcript, "asm");
  if (LLVMIsAConstant(value))
    return listing_add_literal(transcript->listing,
                               number_text(transcript->unit->arena, value, is_signed));
  return map_get(&transcript->statements, address_key(value));
}

static void add_operand(Transcript *transcript, Statement *statement, LLVMValueRef value,
                        bool is_signed) {
  PUSH(transcript->unit->arena, &statement->operands,
       operand_statement(transcript, value, is_signed));
}

static uint64_t field_key(LLVMTypeRef type, LLVMValueRef position) {
  return hash_combine(address_key(type), LLVMConstIntGetZExtValue(position) + 1);
}

// clang names such an address after its member, and adds a number where that name is in use. The
// source, where there is one, tells that number from the member's own digits.
static const char *field_name(LlvmUnit *unit, LLVMValueRef address) {
  const char *name = value_name(address);
  size_t length = strcspn(name, ".@"), same = 0;
  Location location = value_location(unit, address);
  char *line = location.column ? location_read_line(location) : NULL;
  if (line && location.column <= strlen(line))
    while (same < length && line[location.column - 1 + same] == name[same])
      same++;
  free(line);
  bool is_numbered = same && same + strspn(name + same, "0123456789") == length;
  return text_copy(unit->arena, name, is_numbered ? same : length);
}

void note_fields(Transcript *transcript) {
  LlvmUnit *unit = transcript->unit;
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (address, function) {
      if (!goes_inside(address) || !*value_name(address) ||
          LLVMGetTypeKind(LLVMGetGEPSourceElementType(address)) != LLVMStructTypeKind)
        continue;
      uint32_t *field =
          map_slot(unit->scratch, &transcript->fields,
                   field_key(LLVMGetGEPSourceElementType(address), LLVMGetOperand(address, 2)));
      if (!*field) {
        PUSH(unit->scratch, &transcript->field_names, field_name(unit, address));
        *field = transcript->field_names.count;
      }
    }
}

static void append(Arena *arena, Statement *place, const char *symbol, const char *pattern) {
  place->symbol = text_format(arena, "%s%s", place->symbol, symbol);
  place->pattern = text_format(arena, "%s%s", place->pattern, pattern);
}

static void append_subscript(Transcript *transcript, Statement *place, LLVMValueRef index) {
  append(transcript->unit->arena, place, "[ ]", "[@]");
  add_operand(transcript, place, index, true);
}

static void append_field(Transcript *transcript, Statement *place, LLVMTypeRef type,
                         LLVMValueRef position, const char *separator) {
  Arena *arena = transcript->unit->arena;
  uint32_t field = map_get(&transcript->fields, field_key(type, position));
  const char *text =
      field ? text_format(arena, "%s%s", separator, transcript->field_names.items[field - 1])
            : text_format(arena, "%smember%llu", separator, LLVMConstIntGetZExtValue(position));
  append(arena, place, text, text);
}

// The type of a variable that is known by its address; NULL for any other pointer.
static LLVMTypeRef variable_type(LLVMValueRef pointer) {
  return LLVMIsAAllocaInst(pointer)       ? LLVMGetAllocatedType(pointer)
         : LLVMIsAGlobalVariable(pointer) ? LLVMGlobalGetValueType(pointer)
                                          : NULL;
}

static Statement describe_base(Transcript *transcript, LLVMValueRef pointer) {
  Statement place = {.pattern = "@"};
  add_operand(transcript, &place, pointer, false);
  const Statement *base = listing_statement(transcript->listing, place.operands.items[0]);
  place.object = base->kind == STATEMENT_OBJECT ? place.operands.items[0] : 0;
  place.symbol = place.object ? base->symbol : base->variable ? base->variable : "";
  return place;
}

// This goes no deeper than types nest.
static Statement describe_address(Transcript *transcript, LLVMValueRef address) {
  LLVMValueRef base = LLVMGetOperand(address, 0);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  bool is_nested = goes_inside(address) && is_address(base);
  Statement place =
      is_nested ? describe_address(transcript, base) : describe_base(transcript, base);
  bool is_through_pointer = goes_inside(address) && !is_nested && !variable_type(base);
  if (!goes_inside(address) && LLVMGetNumOperands(address) > 1)
    append_subscript(transcript, &place, LLVMGetOperand(address, 1));
  for (int level = 2; level < LLVMGetNumOperands(address); level++) {
    LLVMValueRef index = LLVMGetOperand(address, level);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      append_field(transcript, &place, type, index, is_through_pointer && level == 2 ? "->" : ".");
      type = LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(index));
    } else {
      append_subscript(transcript, &place, index);
      type = LLVMGetElementType(type);
    }
  }
  return place;
}

static Statement prefixed(Arena *arena, const char *prefix, Statement place) {
  place.symbol = text_format(arena, "%s%s", prefix, place.symbol);
  place.pattern = text_format(arena, "%s%s", prefix, place.pattern);
  return place;
}

static Statement describe_access(Transcript *transcript, LLVMValueRef access) {
  Arena *arena = transcript->unit->arena;
  bool is_store = LLVMIsAStoreInst(access);
  LLVMValueRef pointer = LLVMGetOperand(access, is_store);
  LLVMTypeRef type = variable_type(pointer);
  Statement place = is_address(pointer) ? describe_address(transcript, pointer)
                    : type              ? describe_base(transcript, pointer)
                                        : prefixed(arena, "*", describe_base(transcript, pointer));
  for (; type && LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type))
    append(arena, &place, "[0]", "[0]");
  place.kind = is_store ? STATEMENT_STORE : STATEMENT_LOAD;
  if (is_store) {
    append(arena, &place, " =", " = @");
    add_operand(transcript, &place, LLVMGetOperand(access, 0), true);
  }
  return place;
}

static Statement describe_call(Transcript *transcript, LLVMValueRef call) {
  Arena *arena = transcript->unit->arena;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  unsigned count = LLVMGetNumArgOperands(call), pointers = 0;
  StatementId function = name_starts_with(callee, "llvm.")
                             ? object_named(transcript, value_name(callee) + strlen("llvm."))
                             : operand_statement(transcript, callee, false);
  const Statement *named = listing_statement(transcript->listing, function);
  Statement statement = {STATEMENT_OPERATION, statement_is_leaf(named) ? named->symbol : "call",
                         .pattern = pattern_of_call(arena, "@", count)};
  PUSH(arena, &statement.operands, function);
  for (unsigned index = 0; index < count; index++) {
    add_operand(transcript, &statement, LLVMGetOperand(call, index), true);
    if (value_is_pointer(LLVMGetOperand(call, index))) {
      StatementId pointer = LAST(statement.operands);
      bool is_object = listing_statement(transcript->listing, pointer)->kind == STATEMENT_OBJECT;
      statement.kind = STATEMENT_CALL;
      statement.object = !pointers++ && is_object ? pointer : 0;
    }
  }
  return statement;
}

// NULL for what is no binary operator.
static const char *infix_symbol(LLVMValueRef instruction) {
  static const char *const operators[] = {
      [LLVMAdd] = "+",  [LLVMFAdd] = "+", [LLVMSub] = "-",  [LLVMFSub] = "-",  [LLVMMul] = "*",
      [LLVMFMul] = "*", [LLVMUDiv] = "/", [LLVMSDiv] = "/", [LLVMFDiv] = "/",  [LLVMURem] = "%",
      [LLVMSRem] = "%", [LLVMFRem] = "%", [LLVMShl] = "<<", [LLVMLShr] = ">>", [LLVMAShr] = ">>",
      [LLVMAnd] = "&",  [LLVMOr] = "|",   [LLVMXor] = "^"};
  // In the order of LLVMIntPredicate, and of LLVMRealPredicate.
  static const char *const of_integers[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
  static const char *const of_reals[] = {"false",     "==", ">", ">=", "<", "<=", "!=", "ordered",
                                         "unordered", "==", ">", ">=", "<", "<=", "!=", "true"};
  LLVMOpcode opcode = value_opcode(instruction);
  if (opcode == LLVMICmp)
    return of_integers[LLVMGetICmpPredicate(instruction) - LLVMIntEQ];
  if (opcode == LLVMFCmp)
    return of_reals[LLVMGetFCmpPredicate(instruction)];
  return opcode < COUNT_OF(operators) ? operators[opcode] : NULL;
}

static bool reads_signed(LLVMValueRef instruction) {
  LLVMOpcode opcode = value_opcode(instruction);
  if (opcode == LLVMICmp)
    return LLVMGetICmpPredicate(instruction) < LLVMIntUGT ||
           LLVMGetICmpPredicate(instruction) > LLVMIntULE;
  if (opcode == LLVMMul)
    return LLVMGetNSW(instruction);
  return opcode != LLVMUDiv && opcode != LLVMURem && opcode != LLVMLShr && opcode != LLVMAnd &&
         opcode != LLVMOr && opcode != LLVMXor;
}

static Statement describe_unary(Transcript *transcript, const char *symbol, LLVMValueRef operand) {
  Statement statement = {STATEMENT_OPERATION, symbol,
                         .pattern = text_format(transcript->unit->arena, "%s@", symbol)};
  add_operand(transcript, &statement, operand, true);
  return statement;
}

static Statement describe_binary(Transcript *transcript, LLVMValueRef instruction) {
  LLVMOpcode opcode = value_opcode(instruction);
  LLVMValueRef left = LLVMGetOperand(instruction, 0), right = LLVMGetOperand(instruction, 1);
  const char *symbol = infix_symbol(instruction);
  int64_t number;
  bool is_minus_one = value_as_signed(right, &number) && number == -1;
  if (opcode == LLVMXor && is_minus_one)
    return describe_unary(transcript, LLVMGetIntTypeWidth(LLVMTypeOf(left)) == 1 ? "!" : "~", left);
  if (opcode == LLVMSub && value_as_signed(left, &number) && !number)
    return describe_unary(transcript, "-", right);
  if (opcode == LLVMAdd && is_minus_one) {
    symbol = "-";
    right = LLVMConstNeg(right);
  }
  Statement statement = {STATEMENT_OPERATION, symbol,
                         .pattern = text_format(transcript->unit->arena, "@ %s @", symbol)};
  add_operand(transcript, &statement, left, reads_signed(instruction));
  add_operand(transcript, &statement, right, reads_signed(instruction));
  return statement;
}

// For the instructions whose operands are shown as they stand.
static Statement describe_form(Arena *arena, LLVMValueRef instruction) {
  uint32_t count = LLVMGetNumOperands(instruction);
  const char *name = "operation";
  switch (value_opcode(instruction)) {
  case LLVMPHI:
    return (Statement){STATEMENT_PHI, "φ", .pattern = pattern_of_call(arena, "φ", count)};
  case LLVMRet:
    return (Statement){STATEMENT_OUTPUT, "return", .pattern = count ? "return @" : "return"};
  case LLVMSelect:
    return statement_of_opcode(arena, OP_SELECT);
  case LLVMFNeg:
    return (Statement){STATEMENT_OPERATION, "-", .pattern = "-@"};
  case LLVMFPToSI:
  case LLVMFPToUI:
    name = "to_integer";
    break;
  case LLVMSIToFP:
  case LLVMUIToFP:
    name = "to_float";
    break;
  case LLVMExtractValue:
  case LLVMExtractElement:
    name = "extract";
    break;
  case LLVMInsertValue:
  case LLVMInsertElement:
    name = "insert";
    break;
  default:
    break;
  }
  return (Statement){STATEMENT_OPERATION, name, .pattern = pattern_of_call(arena, name, count)};
}

Statement describe_instruction(Transcript *transcript, LLVMValueRef instruction) {
  Arena *arena = transcript->unit->arena;
  MarkedAssignment assignment = marked_assignment(instruction);
  if (assignment.variable) {
    Statement copy = {STATEMENT_COPY, "=", .pattern = "@"};
    add_operand(transcript, &copy, assignment.value, assignment.is_signed);
    return copy;
  }
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return describe_access(transcript, instruction);
  if (LLVMIsACallInst(instruction))
    return describe_call(transcript, instruction);
  if (infix_symbol(instruction))
    return describe_binary(transcript, instruction);
  if (is_address(instruction)) {
    Statement address = prefixed(arena, "&", describe_address(transcript, instruction));
    address.kind = STATEMENT_OPERATION;
    return address;
  }
  Statement statement = describe_form(arena, instruction);
  for (int index = 0; index < LLVMGetNumOperands(instruction); index++)
    add_operand(transcript, &statement, LLVMGetOperand(instruction, index), true);
  return statement;
}
