#include "front/llvm_inlining.h"

#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_heap.h"
#include "front/llvm_points_to.h"
#include "front/pragma_calls.h"
#include "support/number.h"

#include <string.h>

#define SUBROUTINE_ATTRIBUTE "weft-subroutine"

enum {
  MAXIMUM_INSTRUCTIONS = 500000,
  HUGE_DUPLICATION = 50000, // in operations; beyond this, compile time comes before all else
  // Inlined, straight-line code overlaps with its neighbours and joins its caller's pipeline.
  WORTH_OF_OVERLAP = 16,
  // Each value that waits for any call of a subroutine gets an input from every one of them.
  MOST_CALLS_OF_A_COPY = 128,
};

typedef struct {
  LLVMValueRef function;
  ValueVector calls;     // of functions that are defined
  double own_size, size; // in operations: without its callees, and with them inlined
  double copies;         // of it that inlining would make
  bool is_open, is_kept; // the first while its callees are being walked
  bool is_recursive;     // a cycle of calls closes here
  bool has_loop;         // or a callee has
  bool allocates;        // or a callee does
  bool may_decide_ports; // it may be given a pointer whose uses decide ports or queues
  bool is_in_pipeline;   // of the user's, which a call of a subroutine would break
  bool is_in_task;       // under DATAFLOW, where each call may run beside the others
  bool is_below_recursive_inline;
} Function;

typedef struct {
  LlvmUnit *unit;
  VECTOR(Function) functions;
  Map numbers;           // of functions, counting from 1
  IndexVector postorder; // callees before callers, but for recursion
} CallGraph;

static Function *function_of(const CallGraph *graph, LLVMValueRef function) {
  uint32_t number = map_get(&graph->numbers, address_key(function));
  return number ? &graph->functions.items[number - 1] : NULL;
}

// In rough units of an adder.
static double operation_size(LLVMValueRef instruction) {
  enum { FLOAT_OPERATOR = 40 };
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv)
    return FLOAT_OPERATOR;
  return !LLVMIsACastInst(instruction) && !LLVMIsATerminatorInst(instruction) &&
         !LLVMIsAGetElementPtrInst(instruction) && !LLVMIsAAllocaInst(instruction) &&
         !is_call_to(instruction, MEMBER_MARKER);
}

static void add_function(CallGraph *graph, LLVMValueRef value) {
  Arena *scratch = graph->unit->scratch;
  Function function = {.function = value, .is_open = true};
  Map is_seen = {0}; // of blocks; clang lays a loop out with its header first
  FOR_EACH_INSTRUCTION (instruction, value) {
    LLVMValueRef callee = called_function(instruction);
    if (callee && !LLVMIsDeclaration(callee))
      PUSH(scratch, &function.calls, instruction);
    function.own_size += operation_size(instruction);
    function.allocates |= is_allocation(instruction);
    function.may_decide_ports |= is_call_to(instruction, "weft_stream_");
    if (!LLVMIsATerminatorInst(instruction))
      continue;
    *map_slot(scratch, &is_seen, address_key(LLVMGetInstructionParent(instruction))) = true;
    for (unsigned index = 0; index < LLVMGetNumSuccessors(instruction); index++)
      function.has_loop |= map_get(&is_seen, address_key(LLVMGetSuccessor(instruction, index)));
  }
  PUSH(scratch, &graph->functions, function);
  *map_slot(scratch, &graph->numbers, address_key(value)) = graph->functions.count;
}

static void sum_callees(const CallGraph *graph, Function *function) {
  function->size = function->own_size;
  FOR_EACH (call, function->calls) {
    const Function *callee = function_of(graph, called_function(*call));
    function->size += callee->is_kept || callee->is_recursive ? 0 : callee->size;
    function->has_loop |= callee->has_loop || callee->is_recursive;
    function->allocates |= callee->allocates;
  }
}

static CallGraph find_call_graph(LlvmUnit *unit) {
  typedef struct {
    uint32_t function, next_call;
  } Frame;
  CallGraph graph = {.unit = unit};
  VECTOR(Frame) path = {0};
  add_function(&graph, unit->top);
  PUSH(unit->scratch, &path, (Frame){0, 0});
  while (path.count) {
    Function *function = &graph.functions.items[LAST(path).function];
    if (LAST(path).next_call == function->calls.count) {
      function->is_open = false;
      sum_callees(&graph, function);
      PUSH(unit->scratch, &graph.postorder, POP(&path).function);
      continue;
    }
    LLVMValueRef callee = called_function(function->calls.items[LAST(path).next_call++]);
    Function *known = function_of(&graph, callee);
    if (known) {
      known->is_recursive |= known->is_open;
    } else {
      add_function(&graph, callee);
      PUSH(unit->scratch, &path, (Frame){graph.functions.count - 1, 0});
    }
  }
  return graph;
}

bool program_is_recursive(LlvmUnit *unit) {
  CallGraph graph = find_call_graph(unit);
  FOR_EACH (function, graph.functions)
    if (function->is_recursive)
      return true;
  return false;
}

// A call through a declaration such as `int f();` has a type of its own, which stops the inliner.
static void match_definition(const LlvmUnit *unit, LLVMValueRef call, LLVMValueRef function) {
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
  position_before(unit, call);
  LLVMValueRef matching = build_call(unit, function, arguments);
  if (LLVMGetFirstUse(call))
    replace_instruction(call, matching);
}

// A function that the program itself keeps from being inlined is left with neither attribute.
void mark_for_inlining(const LlvmUnit *unit, LLVMValueRef function) {
  if (!has_attribute(function, "noinline"))
    add_attribute(unit, function, LLVMAttributeFunctionIndex, "alwaysinline");
  remove_attribute(function, "noinline");
  ValueVector calls = calls_of(unit, function);
  FOR_EACH (call, calls) {
    LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
    match_definition(unit, *call, function);
  }
}

static bool can_be_subroutine(const LlvmUnit *unit, LLVMValueRef function) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  ValueVector calls = calls_of(unit, function);
  FOR_EACH (call, calls)
    if (LLVMGetCalledFunctionType(*call) != type)
      return false;
  return !LLVMIsFunctionVarArg(type) && calls.count == uses_of(unit, function).count;
}

// A subroutine's callers all look alike to the pointer analysis, and ports must not depend on that.
static bool may_decide_ports(const Function *caller, LLVMValueRef call) {
  for (unsigned index = 0; caller->may_decide_ports && index < LLVMGetNumArgOperands(call);
       index++) {
    LLVMValueRef base = LLVMGetOperand(call, index);
    while (value_opcode(base) == LLVMGetElementPtr || is_alias_of_operand(base))
      base = LLVMGetOperand(base, 0);
    if (value_is_pointer(base) && !LLVMIsAAllocaInst(base) && !LLVMIsAConstant(base))
      return true;
  }
  return false;
}

static bool has_undecided_ports(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument->kind == ARGUMENT_POINTER || argument_is_queued(argument) ||
        argument_is_on_master(argument) ||
        (argument->kind == ARGUMENT_ARRAY && !argument->is_written))
      return true;
  return false;
}

static bool is_worth_sharing(const LlvmUnit *unit, const Function *function, CallWishes wishes) {
  double duplication = (function->copies - 1) * function->size;
  bool is_asked_for = !has_attribute(function->function, "alwaysinline");
  if (duplication > HUGE_DUPLICATION)
    return true;
  if (function->is_in_pipeline || function->is_in_task)
    return false;
  if (wishes.most_copies && function->copies > wishes.most_copies)
    return true;
  if (wishes.is_inlined || function->is_below_recursive_inline)
    return false;
  if (is_asked_for && function->copies > 1)
    return true;
  return !function->may_decide_ports && !function->allocates && unit->source->most_duplication &&
         duplication > unit->source->most_duplication * (function->has_loop ? 1 : WORTH_OF_OVERLAP);
}

static LLVMValueRef add_wrapper(const LlvmUnit *unit, LLVMValueRef inner, const char *name) {
  LLVMTypeRef type = LLVMGlobalGetValueType(inner);
  LLVMValueRef wrapper = LLVMAddFunction(unit->module, name, type);
  LLVMValueRef *arguments = NEW_ARRAY(unit->scratch, LLVMValueRef, LLVMCountParams(inner));
  LLVMGetParams(wrapper, arguments);
  begin_function_body(unit, wrapper);
  build_function_return(unit, wrapper, build_call(unit, inner, arguments));
  return wrapper;
}

// Returns how many copies of the function stay as subroutines.
static uint32_t keep_function(const LlvmUnit *unit, const Function *function) {
  LLVMValueRef value = function->function, copy = NULL;
  ValueVector calls = calls_of(unit, value);
  if (function->is_recursive || calls.count <= MOST_CALLS_OF_A_COPY) {
    remove_attribute(value, "alwaysinline");
    LLVMAddTargetDependentFunctionAttr(value, SUBROUTINE_ATTRIBUTE, "");
    return 1;
  }
  for (uint32_t index = 0; index < calls.count; index++) {
    if (index % MOST_CALLS_OF_A_COPY == 0) {
      copy = add_wrapper(unit, value, value_name(value));
      LLVMAddTargetDependentFunctionAttr(copy, SUBROUTINE_ATTRIBUTE, "");
    }
    LLVMSetOperand(calls.items[index], (unsigned)LLVMGetNumOperands(calls.items[index]) - 1, copy);
  }
  return (uint32_t)divide_up(calls.count, MOST_CALLS_OF_A_COPY);
}

static void decide(CallGraph *graph, Function *function, CallPragmas pragmas) {
  LlvmUnit *unit = graph->unit;
  LLVMValueRef value = function->function;
  CallWishes wishes = call_wishes(pragmas);
  function->is_kept = (function->is_recursive || is_worth_sharing(unit, function, wishes)) &&
                      can_be_subroutine(unit, value);
  if (function->is_recursive && !function->is_kept)
    fail_at(value_location(unit, value),
            "the recursive function '%s' cannot be built\ncall it through a prototype that matches "
            "its definition, with a fixed number of arguments, and use no computed goto in it",
            value_name(value));
  add_attribute(unit, value, LLVMAttributeFunctionIndex, "alwaysinline");
  if (function->is_kept)
    function->copies = keep_function(unit, function);
  note_call_outcomes(unit->arena, pragmas, value_name(value),
                     (CallFacts){function->copies, function->is_kept, function->is_recursive,
                                 function->is_in_pipeline, function->is_in_task});
  FOR_EACH (call, function->calls) {
    Function *callee = function_of(graph, called_function(*call));
    callee->copies += callee->is_kept ? 0 : function->copies;
    callee->is_in_pipeline |= function->is_in_pipeline || enclosing_pipeline(unit, *call, false);
    callee->is_in_task |= function->is_in_task || is_in_dataflow(unit, *call);
    callee->is_below_recursive_inline |=
        function->is_below_recursive_inline || wishes.inlines_callees;
    callee->may_decide_ports |= may_decide_ports(function, *call);
  }
}

static void check_size(const CallGraph *graph) {
  double size = 0;
  FOR_EACH (function, graph->functions)
    size += function->own_size * function->copies;
  const Interface *interface = graph->unit->interface;
  if (size > MAXIMUM_INSTRUCTIONS)
    fail_at(interface->location,
            "with its calls inlined, '%s' has more than the limit of %d operations\n"
            "use loops in place of repeated code",
            interface->name, MAXIMUM_INSTRUCTIONS);
}

// The top function must not be called, so one that is gets a new one around it.
static void wrap_top(LlvmUnit *unit) {
  LLVMValueRef inner = unit->top;
  unit->top = add_wrapper(unit, inner, "weft.entry");
  for (unsigned place = 1; place <= LLVMCountParams(inner); place++)
    if (value_is_pointer(LLVMGetParam(inner, place - 1))) {
      LLVMRemoveEnumAttributeAtIndex(inner, place, attribute_kind("noalias"));
      add_attribute(unit, unit->top, (int)place, "noalias");
    }
}

bool choose_subroutines(LlvmUnit *unit) {
  if (calls_of(unit, unit->top).count)
    wrap_top(unit);
  CallGraph graph = find_call_graph(unit);
  graph.functions.items[0].copies = 1;
  graph.functions.items[0].may_decide_ports = has_undecided_ports(unit->interface);
  ValueVector used = {0};
  FOR_EACH (function, graph.functions)
    PUSH(unit->scratch, &used, function->function);
  const CallPragmas *pragmas = sort_call_pragmas(unit, used);
  bool keeps_any = false;
  FOR_EACH_REVERSE (number, graph.postorder) {
    decide(&graph, &graph.functions.items[*number], pragmas[*number]);
    keeps_any |= graph.functions.items[*number].is_kept;
  }
  check_size(&graph);
  return keeps_any;
}

bool is_subroutine(LLVMValueRef function) {
  return function &&
         LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, SUBROUTINE_ATTRIBUTE,
                                       strlen(SUBROUTINE_ATTRIBUTE));
}
