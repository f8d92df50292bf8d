#include "front/llvm_subroutines.h"

#include "front/llvm_edit.h"
#include "front/llvm_inlining.h"
#include "front/llvm_odds.h"
#include "front/llvm_recursion_depth.h"
#include "support/components.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

typedef struct {
  LLVMValueRef function;
  LLVMValueRef *parameters, caller, result; // variables of the top function
  LLVMValueRef dispatch;                    // the switch that returns
  IndexVector sites;                        // that call it
  bool is_recursive;
} Routine;

typedef struct {
  LLVMValueRef call;
  Routine *caller, *callee;
  LLVMBasicBlockRef sequel; // where the caller goes on
  bool is_recursive;
  double count; // see read_call_count
} Site;

typedef struct {
  const LlvmUnit *unit;
  VECTOR(Routine) routines; // the top function first
  VECTOR(Site) sites;
  Map site_numbers;   // of sequels, counting from 1
  LLVMValueRef depth; // the variable that counts the recursive calls under way
  uint32_t stack_depth;
  bool may_overflow;
} Merger;

static void find_sites(Merger *merger) {
  const LlvmUnit *unit = merger->unit;
  Map numbers = {0}; // of subroutines
  PUSH(unit->scratch, &merger->routines, (Routine){.function = unit->top});
  FOR_EACH_FUNCTION (function, unit->module)
    if (is_subroutine(function)) {
      *map_slot(unit->scratch, &numbers, address_key(function)) = merger->routines.count;
      PUSH(unit->scratch, &merger->routines, (Routine){.function = function});
    }
  FOR_EACH (caller, merger->routines)
    FOR_EACH_INSTRUCTION (call, caller->function) {
      if (!is_subroutine(called_function(call)))
        continue;
      Routine *callee =
          &merger->routines.items[map_get(&numbers, address_key(called_function(call)))];
      PUSH(unit->scratch, &callee->sites, merger->sites.count);
      PUSH(unit->scratch, &merger->sites,
           (Site){call, caller, callee, .count = read_call_count(unit, call)});
    }
}

static void find_recursion(Merger *merger) {
  Arena *scratch = merger->unit->scratch;
  const Routine *first = merger->routines.items;
  IndexVector *callees = NEW_ARRAY(scratch, IndexVector, merger->routines.count);
  FOR_EACH (site, merger->sites)
    PUSH(scratch, &callees[site->caller - first], (uint32_t)(site->callee - first));
  const uint32_t *cycles = strong_components(scratch, merger->routines.count, callees).component_of;
  FOR_EACH (site, merger->sites) {
    site->is_recursive = cycles[site->caller - first] == cycles[site->callee - first];
    site->caller->is_recursive |= site->is_recursive;
  }
}

static void begin_stacks(Merger *merger) {
  const LlvmUnit *unit = merger->unit;
  uint32_t proven = unit->call_depth ? unit->call_depth : bound_call_depth(unit);
  merger->may_overflow = !proven;
  merger->stack_depth = proven ? proven : unit->source->stack_depth;
  LLVMTypeRef type = LLVMIntTypeInContext(unit->context, index_width(merger->stack_depth));
  merger->depth = add_local(unit, type, "depth");
  position_before(unit, first_computation(LLVMGetEntryBasicBlock(unit->top)));
  LLVMBuildStore(unit->builder, LLVMConstNull(type), merger->depth);
}

static LLVMValueRef add_stack(const Merger *merger, LLVMTypeRef type, const char *name) {
  const LlvmUnit *unit = merger->unit;
  name = text_format(unit->scratch, "%.*s_stack", (int)strcspn(name, "."), name);
  return add_local(unit, LLVMArrayType2(type, merger->stack_depth), name);
}

static LLVMValueRef top_of_stack(const Merger *merger, LLVMValueRef stack) {
  const LlvmUnit *unit = merger->unit;
  LLVMValueRef index = LLVMBuildZExt(unit->builder, load_local(unit, merger->depth),
                                     LLVMInt64TypeInContext(unit->context), "");
  return LLVMBuildInBoundsGEP2(unit->builder, LLVMGetElementType(LLVMGetAllocatedType(stack)),
                               stack, &index, 1, "");
}

// A struct that is passed by value comes as a pointer to the caller's, which must stay as it is.
static void copy_struct_parameters(const LlvmUnit *unit, LLVMValueRef function) {
  for (unsigned index = 0; index < LLVMCountParams(function); index++) {
    LLVMAttributeRef by_value =
        LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind("byval"));
    if (!by_value)
      continue;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
    LLVMValueRef parameter = LLVMGetParam(function, index);
    position_before(unit, first_instruction(function));
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, value_name(parameter));
    LLVMReplaceAllUsesWith(parameter, copy);
    position_before(unit, first_computation(LLVMGetEntryBasicBlock(function)));
    LLVMBuildMemCpy(unit->builder, copy, 1, parameter, 1,
                    LLVMConstInt(LLVMInt64TypeInContext(unit->context),
                                 LLVMABISizeOfType(unit->layout, type), false));
  }
}

static void move_local(const Merger *merger, const Routine *routine, LLVMValueRef local) {
  const LlvmUnit *unit = merger->unit;
  LLVMTypeRef type = LLVMGetAllocatedType(local);
  uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(local, 0));
  if (!routine->is_recursive) {
    position_before(unit, first_instruction(unit->top));
    move_instruction(unit, local);
    return;
  }
  LLVMValueRef stack =
      add_stack(merger, count == 1 ? type : LLVMArrayType2(type, count), value_name(local));
  UseVector uses = uses_of(unit, local);
  FOR_EACH (use, uses) {
    position_before(unit, use_place(*use));
    replace_use(*use, top_of_stack(merger, stack));
  }
  LLVMInstructionEraseFromParent(local);
}

static void move_locals(const Merger *merger, const Routine *routine) {
  copy_struct_parameters(merger->unit, routine->function);
  for (LLVMValueRef local = first_instruction(routine->function), next; local; local = next) {
    next = LLVMGetNextInstruction(local);
    if (LLVMIsAAllocaInst(local) && LLVMIsAConstantInt(LLVMGetOperand(local, 0)))
      move_local(merger, routine, local);
  }
}

static void read_from_variable(const LlvmUnit *unit, LLVMValueRef value, LLVMValueRef variable) {
  UseVector uses = uses_of(unit, value);
  FOR_EACH (use, uses) {
    position_before(unit, use_place(*use));
    replace_use(*use, load_local(unit, variable));
  }
}

// Whether recursion only ever hands a parameter on as it is, so that it needs no stack.
static bool is_handed_on(const Merger *merger, const Routine *routine, unsigned index) {
  FOR_EACH (number, routine->sites) {
    const Site *site = &merger->sites.items[*number];
    if (site->is_recursive &&
        LLVMGetOperand(site->call, index) != LLVMGetParam(routine->function, index))
      return false;
  }
  return true;
}

static void receive_arguments(const Merger *merger, Routine *routine) {
  const LlvmUnit *unit = merger->unit;
  unsigned count = LLVMCountParams(routine->function);
  routine->parameters = NEW_ARRAY(unit->scratch, LLVMValueRef, count);
  for (unsigned index = 0; index < count; index++) {
    LLVMValueRef parameter = LLVMGetParam(routine->function, index);
    LLVMValueRef variable = routine->parameters[index] =
        add_local(unit, LLVMTypeOf(parameter), value_name(parameter));
    if (is_handed_on(merger, routine, index)) {
      read_from_variable(unit, parameter, variable);
      continue;
    }
    position_before(unit, first_instruction(routine->function));
    LLVMValueRef received = load_local(unit, variable);
    LLVMSetValueName2(received, value_name(parameter), strlen(value_name(parameter)));
    LLVMReplaceAllUsesWith(parameter, received);
  }
}

// The switch gets its cases last, so that liveness is found within each function alone.
static void gather_returns(const LlvmUnit *unit, Routine *routine) {
  LLVMValueRef function = routine->function;
  LLVMTypeRef result = result_type(function);
  routine->result = LLVMTypeIsSized(result) ? add_local(unit, result, "result") : NULL;
  routine->caller = add_local(unit, LLVMInt32TypeInContext(unit->context), "caller");
  position_before(unit, first_instruction(function));
  LLVMValueRef caller = LLVMBuildLoad2(unit->builder, LLVMInt32TypeInContext(unit->context),
                                       routine->caller, "caller");
  LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(unit->context, function, "");
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block != end;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef leave = LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block));
    if (!leave)
      continue;
    position_before(unit, leave);
    if (routine->result)
      LLVMBuildStore(unit->builder, LLVMGetOperand(leave, 0), routine->result);
    LLVMBuildBr(unit->builder, end);
    LLVMInstructionEraseFromParent(leave);
  }
  LLVMBasicBlockRef never = LLVMAppendBasicBlockInContext(unit->context, function, "");
  LLVMPositionBuilderAtEnd(unit->builder, end);
  routine->dispatch = LLVMBuildSwitch(unit->builder, caller, never, 0);
  LLVMPositionBuilderAtEnd(unit->builder, never);
  LLVMBuildUnreachable(unit->builder);
}

static void split_at_calls(Merger *merger) {
  const LlvmUnit *unit = merger->unit;
  FOR_EACH (site, merger->sites)
    split_block_after(unit, site->call);
  FOR_EACH (site, merger->sites) {
    site->sequel = LLVMGetSuccessor(LLVMGetNextInstruction(site->call), 0);
    *map_slot(unit->scratch, &merger->site_numbers, address_key(site->sequel)) =
        (uint32_t)(site - merger->sites.items) + 1;
    position_before(unit, LLVMGetFirstInstruction(site->sequel));
    if (site->callee->result)
      LLVMReplaceAllUsesWith(site->call, load_local(unit, site->callee->result));
  }
}

// The sites, counting from 1, across which a value is live.
static IndexVector sites_crossed(const Merger *merger, LLVMValueRef value, Arena *arena) {
  const LlvmUnit *unit = merger->unit;
  LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
  VECTOR(LLVMBasicBlockRef) pending = {0};
  UseVector uses = uses_of(unit, value);
  FOR_EACH (use, uses)
    PUSH(arena, &pending, LLVMGetInstructionParent(use_place(*use)));
  IndexVector crossed = {0};
  Map is_seen = {0};
  while (pending.count) {
    LLVMBasicBlockRef block = POP(&pending);
    if (block == home || (*map_slot(arena, &is_seen, address_key(block)))++)
      continue;
    if (map_get(&merger->site_numbers, address_key(block)))
      PUSH(arena, &crossed, map_get(&merger->site_numbers, address_key(block)));
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block))
      if (LLVMIsAInstruction(LLVMGetUser(use)))
        PUSH(arena, &pending, LLVMGetInstructionParent(LLVMGetUser(use)));
  }
  return crossed;
}

// A return may go to any caller, so a value from before a call no longer dominates what follows.
static void keep_across_calls(const Merger *merger, LLVMValueRef value, IndexVector crossed) {
  const LlvmUnit *unit = merger->unit;
  LLVMValueRef variable = add_local(unit, LLVMTypeOf(value), ""), stack = NULL;
  read_from_variable(unit, value, variable);
  position_before(unit, LLVMIsAPHINode(value) ? first_computation(LLVMGetInstructionParent(value))
                                              : LLVMGetNextInstruction(value));
  LLVMBuildStore(unit->builder, value, variable);
  FOR_EACH (number, crossed) {
    const Site *site = &merger->sites.items[*number - 1];
    if (!site->is_recursive)
      continue;
    if (!stack)
      stack =
          add_stack(merger, LLVMTypeOf(value), *value_name(value) ? value_name(value) : "value");
    position_before(unit, site->call);
    LLVMValueRef saved = load_local(unit, variable);
    LLVMBuildStore(unit->builder, saved, top_of_stack(merger, stack));
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(site->sequel));
    LLVMBuildStore(
        unit->builder,
        LLVMBuildLoad2(unit->builder, LLVMTypeOf(value), top_of_stack(merger, stack), ""),
        variable);
  }
}

static void keep_live_values(const Merger *merger, LLVMValueRef function) {
  ValueVector values = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (LLVMGetFirstUse(instruction) && !LLVMIsAAllocaInst(instruction))
      PUSH(merger->unit->scratch, &values, instruction);
  FOR_EACH (value, values) {
    Arena *arena = arena_create();
    IndexVector crossed = sites_crossed(merger, *value, arena);
    if (crossed.count)
      keep_across_calls(merger, *value, crossed);
    arena_destroy(arena);
  }
}

static void step_depth(const Merger *merger, int64_t step) {
  const LlvmUnit *unit = merger->unit;
  LLVMValueRef depth = load_local(unit, merger->depth);
  LLVMValueRef amount = LLVMConstInt(LLVMTypeOf(depth), (uint64_t)step, true);
  LLVMBuildStore(unit->builder, LLVMBuildAdd(unit->builder, depth, amount, ""), merger->depth);
}

// Leaves the builder where there is room for another call.
static void check_overflow(const Merger *merger, LLVMValueRef function) {
  const LlvmUnit *unit = merger->unit;
  LLVMBasicBlockRef full = LLVMAppendBasicBlockInContext(unit->context, function, ""),
                    has_room = LLVMAppendBasicBlockInContext(unit->context, function, "");
  LLVMValueRef depth = load_local(unit, merger->depth);
  LLVMValueRef last = LLVMConstInt(LLVMTypeOf(depth), merger->stack_depth - 1, false);
  LLVMBuildCondBr(unit->builder, LLVMBuildICmp(unit->builder, LLVMIntEQ, depth, last, ""), full,
                  has_room);
  LLVMPositionBuilderAtEnd(unit->builder, full);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false);
  build_call(unit, declare_function(unit, FAILURE_MARKER, type), NULL);
  LLVMBuildUnreachable(unit->builder);
  LLVMPositionBuilderAtEnd(unit->builder, has_room);
}

static void replace_call(const Merger *merger, const Site *site) {
  const LlvmUnit *unit = merger->unit;
  const Routine *callee = site->callee;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(site->call);
  LLVMValueRef number = LLVMConstInt(LLVMInt32TypeInContext(unit->context),
                                     LLVMGetNumSuccessors(callee->dispatch) - 1, false);
  LLVMAddCase(callee->dispatch, number, site->sequel);
  position_before(unit, site->call);
  if (site->is_recursive) {
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(site->sequel));
    step_depth(merger, -1);
  }
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
  LLVMPositionBuilderAtEnd(unit->builder, block);
  if (site->is_recursive && merger->may_overflow)
    check_overflow(merger, site->caller->function);
  if (site->is_recursive)
    step_depth(merger, 1);
  for (unsigned index = 0; index < LLVMCountParams(callee->function); index++)
    LLVMBuildStore(unit->builder, LLVMGetOperand(site->call, index), callee->parameters[index]);
  LLVMBuildStore(unit->builder, number, callee->caller);
  LLVMBuildBr(unit->builder, LLVMGetEntryBasicBlock(callee->function));
  LLVMInstructionEraseFromParent(site->call);
}

// Where the depth of a recursion is stated, so is how often it returns to each of its own calls.
static void weigh_returns(const Merger *merger, const Routine *routine) {
  double *odds = NEW_ARRAY(merger->unit->scratch, double, LLVMGetNumSuccessors(routine->dispatch));
  uint32_t count = 0, from_outside = 0;
  FOR_EACH (number, routine->sites) {
    const Site *site = &merger->sites.items[*number];
    if (site->is_recursive && site->count < 0)
      return;
    from_outside += !site->is_recursive;
    odds[++count] = site->is_recursive ? site->count : 1;
  }
  if (routine->is_recursive && from_outside == 1)
    set_odds(merger->unit, routine->dispatch, odds);
}

// What LLVM was told of one activation of a function does not hold among several.
static void forget_promises(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMSetMetadata(instruction, metadata_kind(unit, "noalias"), NULL);
  if (LLVMIsACallInst(instruction))
    LLVMSetTailCall(instruction, false);
}

static void move_blocks(const LlvmUnit *unit, LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function)
    forget_promises(unit, instruction);
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(function));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(unit->top, block);
  }
  LLVMDeleteFunction(function);
}

void merge_subroutines(LlvmUnit *unit) {
  Merger merger = {.unit = unit};
  find_sites(&merger);
  find_recursion(&merger);
  FOR_EACH (routine, merger.routines)
    if (routine->is_recursive && !merger.depth)
      begin_stacks(&merger);
  for (Routine *routine = merger.routines.items + 1; routine <= &LAST(merger.routines); routine++) {
    move_locals(&merger, routine);
    receive_arguments(&merger, routine);
    gather_returns(unit, routine);
  }
  split_at_calls(&merger);
  FOR_EACH (routine, merger.routines)
    keep_live_values(&merger, routine->function);
  FOR_EACH (site, merger.sites)
    replace_call(&merger, site);
  for (Routine *routine = merger.routines.items + 1; routine <= &LAST(merger.routines); routine++) {
    weigh_returns(&merger, routine);
    move_blocks(unit, routine->function);
  }
}
