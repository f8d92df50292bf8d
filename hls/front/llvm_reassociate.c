// A chain of sums or of products becomes a balanced tree. Where the chain accumulates round a loop,
// the running value joins the tree last and is split into partial results that take turns, so that
// each has several iterations in which to pass through the operator.
#include "front/llvm_reassociate.h"

#include "front/llvm_edit.h"

#include <llvm-c/DebugInfo.h>

enum { PARTIAL_RESULTS = 4 }; // as many as the cycles that an operator takes at a fast clock

typedef struct {
  LLVMValueRef value;
  bool is_negated;
} Term;

typedef VECTOR(Term) TermVector;

// LLVMFAdd for a sum or difference that may be regrouped, LLVMFMul for such a product, or zero.
static LLVMOpcode chain_kind(LLVMValueRef value) {
  LLVMOpcode opcode = value_opcode(value) == LLVMFSub ? LLVMFAdd : value_opcode(value);
  bool may_regroup = (opcode == LLVMFAdd || opcode == LLVMFMul) &&
                     type_is_float(LLVMTypeOf(value)) &&
                     LLVMGetFastMathFlags(value) & LLVMFastMathAllowReassoc;
  return may_regroup ? opcode : 0;
}

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static bool is_inside_chain(LLVMValueRef value) {
  LLVMValueRef user = chain_kind(value) ? only_user(value) : NULL;
  return user && chain_kind(user) == chain_kind(value) &&
         LLVMGetInstructionParent(user) == LLVMGetInstructionParent(value);
}

// The terms from left to right. The chain's operations go to `links`, each after its user.
static TermVector find_terms(const LlvmUnit *unit, LLVMValueRef root, ValueVector *links) {
  TermVector terms = {0}, pending = {0};
  PUSH(unit->scratch, &pending, (Term){root, false});
  while (pending.count) {
    Term term = POP(&pending);
    if (links->count && !is_inside_chain(term.value)) {
      PUSH(unit->scratch, &terms, term);
      continue;
    }
    PUSH(unit->scratch, links, term.value);
    PUSH(unit->scratch, &pending,
         (Term){LLVMGetOperand(term.value, 1),
                term.is_negated != (value_opcode(term.value) == LLVMFSub)});
    PUSH(unit->scratch, &pending, (Term){LLVMGetOperand(term.value, 0), term.is_negated});
  }
  return terms;
}

static Term combine(const LlvmUnit *unit, LLVMOpcode kind, Term left, Term right) {
  if (left.is_negated == right.is_negated)
    return (Term){LLVMBuildBinOp(unit->builder, kind, left.value, right.value, ""),
                  left.is_negated};
  return (Term){left.is_negated ? LLVMBuildFSub(unit->builder, right.value, left.value, "")
                                : LLVMBuildFSub(unit->builder, left.value, right.value, ""),
                false};
}

static Term combine_all(const LlvmUnit *unit, LLVMOpcode kind, const Term *terms, uint32_t count) {
  if (count == 1)
    return *terms;
  Term left = combine_all(unit, kind, terms, count / 2);
  return combine(unit, kind, left, combine_all(unit, kind, terms + count / 2, count - count / 2));
}

// Whether the term is the root's value from the iteration before, and serves nothing else.
static bool is_running_value(Term term, LLVMValueRef root) {
  if (!LLVMIsAPHINode(term.value) || term.is_negated || !only_user(term.value))
    return false;
  return LLVMCountIncoming(term.value) == 2 && (LLVMGetIncomingValue(term.value, 0) == root) !=
                                                   (LLVMGetIncomingValue(term.value, 1) == root);
}

// The block after a loop of one block, if only that loop leads there and the loop itself uses the
// root for nothing but the next iteration.
static LLVMBasicBlockRef private_exit(LLVMValueRef root, LLVMValueRef phi) {
  LLVMBasicBlockRef loop = LLVMGetInstructionParent(root);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop);
  if (LLVMGetInstructionParent(phi) != loop || LLVMGetNumSuccessors(branch) != 2)
    return NULL;
  unsigned leaving = LLVMGetSuccessor(branch, 0) == loop;
  LLVMBasicBlockRef exit = LLVMGetSuccessor(branch, leaving);
  if (LLVMGetSuccessor(branch, !leaving) != loop || !only_user(LLVMBasicBlockAsValue(exit)))
    return NULL;
  FOR_EACH_USE (use, root)
    if (LLVMGetUser(use) != phi && LLVMGetInstructionParent(LLVMGetUser(use)) == loop)
      return NULL;
  return exit;
}

// The phi becomes the head of a queue of partial results, which `update` joins at the tail. Gives
// the total, computed after the loop.
static LLVMValueRef interleave(const LlvmUnit *unit, LLVMOpcode kind, LLVMValueRef phi,
                               LLVMValueRef update, LLVMBasicBlockRef exit) {
  LLVMBasicBlockRef loop = LLVMGetInstructionParent(phi);
  unsigned back = LLVMGetIncomingBlock(phi, 1) == loop;
  LLVMBasicBlockRef sources[] = {LLVMGetIncomingBlock(phi, !back), loop};
  LLVMValueRef identity = LLVMConstReal(LLVMTypeOf(phi), kind == LLVMFMul ? 1.0 : -0.0);
  Term partials[PARTIAL_RESULTS] = {{update, false}};
  LLVMPositionBuilderBefore(unit->builder, phi);
  for (uint32_t index = 1; index < PARTIAL_RESULTS; index++) {
    partials[index].value = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
    LLVMAddIncoming(partials[index].value, (LLVMValueRef[]){identity, partials[index - 1].value},
                    sources, 2);
  }
  LLVMSetOperand(phi, back, partials[PARTIAL_RESULTS - 1].value);
  for (LLVMValueRef copy; LLVMIsAPHINode(copy = LLVMGetFirstInstruction(exit));) {
    replace_instruction(copy, LLVMGetIncomingValue(copy, 0));
  }
  LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(exit));
  LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(update));
  return combine_all(unit, kind, partials, PARTIAL_RESULTS).value;
}

static void regroup(const LlvmUnit *unit, LLVMValueRef root) {
  ValueVector links = {0};
  TermVector all = find_terms(unit, root, &links), terms = {0};
  LLVMValueRef running = NULL;
  FOR_EACH (term, all) {
    if (!running && is_running_value(*term, root))
      running = term->value;
    else
      PUSH(unit->scratch, &terms, *term);
  }
  LLVMOpcode kind = chain_kind(root);
  LLVMBasicBlockRef exit = running ? private_exit(root, running) : NULL;
  position_before(unit, root);
  Term result = combine_all(unit, kind, terms.items, terms.count);
  if (running)
    result = combine(unit, kind, (Term){running, false}, result);
  LLVMValueRef total = exit ? interleave(unit, kind, running, result.value, exit) : result.value;
  LLVMReplaceAllUsesWith(root, total);
  FOR_EACH (link, links)
    LLVMInstructionEraseFromParent(*link);
}

static ValueVector find_roots(const LlvmUnit *unit) {
  ValueVector roots = {0};
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function)
      if (chain_kind(instruction) && !is_inside_chain(instruction))
        PUSH(unit->scratch, &roots, instruction);
  return roots;
}

void reassociate_floats(const LlvmUnit *unit) {
  if (!find_roots(unit).count)
    return;
  run_passes(unit, "function(loop-simplify)"); // gives each loop an exit of its own
  ValueVector roots = find_roots(unit);
  FOR_EACH (root, roots)
    regroup(unit, *root);
}
