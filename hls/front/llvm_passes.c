#include "front/llvm_passes.h"

#include "front/llvm_check.h"
#include "front/llvm_counters.h"
#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_float.h"
#include "front/llvm_function_pointers.h"
#include "front/llvm_heap.h"
#include "front/llvm_inlining.h"
#include "front/llvm_library.h"
#include "front/llvm_likelihoods.h"
#include "front/llvm_recursion_depth.h"
#include "front/llvm_runtime.h"
#include "front/llvm_subroutines.h"
#include "support/text.h"

// Nothing outside sees any function but the top, or any variable.
static void hide_definitions(const LlvmUnit *unit) {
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

#define PROMOTE "sroa<preserve-cfg>"

// The functions of weft/fixed.h come to almost nothing once their formats are constants. So they
// must not be shared, nor count at their full size toward their callers'.
static bool inline_fixed_point(const LlvmUnit *unit) {
  bool has_any = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    remove_attribute(function, "alwaysinline");
    if (!LLVMIsDeclaration(function) && name_starts_with(function, "weft_fixed_")) {
      mark_for_inlining(unit, function);
      has_any = true;
    }
  }
  if (has_any)
    run_passes(unit, "always-inline,globaldce");
  return has_any;
}

static void mark_all_for_inlining(const LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    if (!LLVMIsDeclaration(function))
      mark_for_inlining(unit, function);
}

static void prepare_functions(LlvmUnit *unit) {
  link_library(unit);
  hide_definitions(unit);
  run_passes(unit, "globaldce");
  resolve_function_pointers(unit);
  replace_library_calls(unit);
  replace_maths_calls(unit);
  record_loop_labels(unit);
  FOR_EACH_FUNCTION (function, unit->module)
    if (!LLVMIsDeclaration(function))
      mark_missing_return(unit, function);
  bool has_fixed_point = inline_fixed_point(unit);
  mark_all_for_inlining(unit);
  run_passes(unit, "function(" PROMOTE ",lower-expect)");
  follow_distributions(unit);
  if (has_fixed_point)
    run_passes(unit, "function(sccp,instsimplify,dce)");
  if (!program_is_recursive(unit))
    return;
  // Recursion that is a loop in disguise needs no stack, but a loop hides a bound on the depth.
  unit->call_depth = bound_call_depth(unit);
  run_passes(unit, "function(simplifycfg,tailcallelim)");
}

static void inline_library(const LlvmUnit *unit) {
  hide_definitions(unit);
  mark_all_for_inlining(unit);
  run_passes(unit, "always-inline,globaldce,function(" PROMOTE ")");
}

void flatten_program(LlvmUnit *unit) {
  prepare_functions(unit);
  bool has_subroutines = choose_subroutines(unit);
  hide_definitions(unit);
  run_passes(unit, "always-inline,globaldce");
  if (has_subroutines) {
    run_passes(unit, "function(" PROMOTE ")");
    merge_subroutines(unit);
  }
  replace_exits(unit);
  run_passes(unit, "function(" PROMOTE ",lower-constant-intrinsics,adce)");
  if (place_allocations(unit))
    inline_library(unit);
  LLVMValueRef failure = LLVMGetNamedFunction(unit->module, FAILURE_MARKER);
  unit->interface->may_fail = failure && LLVMGetFirstUse(failure);
}

void choose_inlined_as_written(LlvmUnit *unit) {
  LLVMValueRef top = unit->top;
  hide_definitions(unit);
  FOR_EACH_FUNCTION (function, unit->module)
    if (function != top && !LLVMIsDeclaration(function) && name_starts_with(function, "weft_"))
      LLVMSetLinkage(function, LLVMAvailableExternallyLinkage);
  run_passes(unit, "elim-avail-extern,globaldce");
  mark_all_for_inlining(unit);
  choose_subroutines(unit);
  unit->top = top; // a recursive one is shown without the wrapper that it has just got
}

// GVN's partial redundancy elimination would hide subscripts and reuse behind phis.
void simplify_program(LlvmUnit *unit) {
  Arena *arena = unit->arena;
  const char *tidy = unit->source->keeps_arms ? "simplifycfg<no-speculate-blocks>" : "simplifycfg";
  const char *combine = text_format(arena, "instcombine<no-verify-fixpoint>,%s", tidy);
  run_passes(unit, text_format(arena,
                               "function(%s,sroa,early-cse<memssa>),ipsccp<no-func-spec>,globalopt,"
                               "function(sroa,%s)",
                               tidy, combine));
  const char *rotation = "function(loop-mssa(licm<no-allowspeculation>,loop-rotate,licm))";
  if (unit->likelihoods)
    rotate_with_odds(unit, rotation);
  else
    run_passes(unit, rotation);
  run_passes(unit,
             text_format(arena,
                         "function(%s,sroa,gvn<no-pre;no-load-pre>,sccp,correlated-propagation,"
                         "dse,loop-mssa(licm,loop-deletion),adce,%s)",
                         combine, combine));
  if (scale_byte_counters(unit))
    run_passes(unit, text_format(arena, "function(early-cse,%s)", combine));
}
