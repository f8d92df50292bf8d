#include "front/llvm_passes.h"

#include "front/llvm_check.h"
#include "front/llvm_debug.h"
#include "front/llvm_library.h"
#include "front/llvm_runtime.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

static void run_passes(const Unit *unit, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(unit->module, passes, NULL, options);
  if (error)
    fail_internal("LLVM's passes failed: %s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

// Nothing outside sees any function but the top, or any variable.
static void hide_definitions(const Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    if (!LLVMIsDeclaration(function))
      LLVMSetLinkage(function, function == unit->top ? LLVMExternalLinkage : LLVMInternalLinkage);
  for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module), next; global; global = next) {
    next = LLVMGetNextGlobal(global);
    if (name_starts_with(global, "llvm.global_ctors"))
      fail_at(unit->interface->location,
              "the program has a constructor, which hardware never runs\n"
              "call it from the top function instead");
    if (name_starts_with(global, "llvm.")) {
      LLVMDeleteGlobal(global);
    } else if (!LLVMIsDeclaration(global)) {
      LLVMSetLinkage(global, LLVMInternalLinkage);
    }
  }
}

// A call through a declaration such as `int f();` has a type of its own, which stops the inliner.
static void match_definition(const Unit *unit, LLVMValueRef call, LLVMValueRef function) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  uint32_t count = LLVMCountParams(function);
  if (LLVMGetCalledFunctionType(call) == type || LLVMGetNumArgOperands(call) != count ||
      (LLVMGetFirstUse(call) && LLVMTypeOf(call) != LLVMGetReturnType(type)))
    return;
  LLVMValueRef *arguments = NEW_ARRAY(unit->scratch, LLVMValueRef, count);
  for (uint32_t index = 0; index < count; index++) {
    arguments[index] = LLVMGetOperand(call, index);
    if (LLVMTypeOf(arguments[index]) != LLVMTypeOf(LLVMGetParam(function, index)))
      return;
  }
  LLVMPositionBuilderBefore(unit->builder, call);
  LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(call));
  LLVMValueRef matching = LLVMBuildCall2(unit->builder, type, function, arguments, count, "");
  if (LLVMGetFirstUse(call))
    LLVMReplaceAllUsesWith(call, matching);
  LLVMInstructionEraseFromParent(call);
}

static void mark_for_inlining(const Unit *unit, LLVMValueRef function) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("optnone"));
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
  add_attribute(unit, function, LLVMAttributeFunctionIndex, "alwaysinline");
  ValueVector calls = calls_of(unit, function);
  FOR_EACH (call, calls) {
    LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
    match_definition(unit, *call, function);
  }
}

void flatten_program(Unit *unit) {
  link_library(unit);
  replace_library_calls(unit);
  hide_definitions(unit);
  run_passes(unit, "globaldce");
  record_loop_labels(unit);
  FOR_EACH_FUNCTION (function, unit->module) {
    if (LLVMIsDeclaration(function))
      continue;
    mark_for_inlining(unit, function);
    mark_missing_return(unit, function);
  }
  run_passes(unit, "function(sroa<preserve-cfg>,lower-expect)");
  check_inlining(unit);
  run_passes(unit, "always-inline,globaldce");
  replace_exits(unit);
  run_passes(unit, "function(sroa<preserve-cfg>,lower-constant-intrinsics,adce)");
}

#define COMBINE "instcombine<no-verify-fixpoint>,simplifycfg"

// GVN's partial redundancy elimination would hide subscripts and reuse behind phis.
void simplify_program(const Unit *unit) {
  run_passes(unit, "function(simplifycfg,sroa,early-cse<memssa>),ipsccp<no-func-spec>,globalopt,"
                   "function(sroa," COMBINE
                   ",loop-mssa(licm<no-allowspeculation>,loop-rotate,licm)," COMBINE
                   ",sroa,gvn<no-pre;no-load-pre>,sccp,correlated-propagation,dse,"
                   "loop-mssa(licm,loop-deletion),adce," COMBINE ")");
}
