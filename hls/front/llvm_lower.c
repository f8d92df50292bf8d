#include "front/llvm_lower.h"

#include "analysis/traffic.h"
#include "front/llvm_access.h"
#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_float.h"
#include "front/llvm_intrinsics.h"
#include "front/llvm_likelihoods.h"
#include "front/llvm_odds.h"
#include "front/llvm_pointers.h"
#include "front/llvm_routines.h"
#include "front/llvm_streams.h"
#include "front/llvm_transfer.h"
#include "front/llvm_values.h"
#include "front/llvm_vectors.h"
#include "ir/compose.h"
#include "ir/dominators.h"

// A block is made when the first jump to it is, and lowered after the block of that jump. So each
// comes after those that dominate it, and one that no jump can reach is never made.
typedef struct {
  Lowering *lowering;
  Map blocks; // of LLVM's blocks; the entry is not among them
  VECTOR(LLVMBasicBlockRef) pending;
  BlockId halt; // where the hardware stays once it has failed; the entry until one is needed
} Walk;

// One successor of a branch or switch, and when it is taken.
typedef struct {
  LLVMBasicBlockRef target;
  NodeVector conditions;
} Edge;

typedef VECTOR(Edge) EdgeVector;

#define FOR_EACH_PHI(phi, block)                                                                   \
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                     \
       (phi) = LLVMGetNextInstruction(phi))

static void add_parameters(Lowering *lowering, BlockId block, LLVMValueRef phi) {
  Builder *builder = lowering->builder;
  if (!value_is_pointer(phi)) {
    define_integer(lowering, phi,
                   build_parameter(builder, block, type_width(lowering->unit, LLVMTypeOf(phi))));
    return;
  }
  Targets targets = targets_of(&lowering->analysis, phi);
  NodeId tag = targets.objects.count > 1 ? build_parameter(builder, block, INDEX_WIDTH) : NO_NODE;
  NodeId count = targets.offsets.stride ? build_parameter(builder, block, INDEX_WIDTH) : NO_NODE;
  define_pointer(lowering, phi, tag, count);
}

static void add_arguments(Lowering *lowering, NodeVector *arguments, LLVMValueRef phi,
                          LLVMValueRef value) {
  Arena *scratch = lowering->unit->scratch;
  if (!value_is_pointer(phi)) {
    PUSH(scratch, arguments, integer_of(lowering, value));
    return;
  }
  Targets targets = targets_of(&lowering->analysis, phi);
  Pointer pointer = pointer_of(lowering, value);
  if (targets.objects.count > 1)
    PUSH(scratch, arguments, pointer.tag);
  if (targets.offsets.stride)
    PUSH(scratch, arguments, pointer_count_in(lowering->builder, pointer, targets.offsets));
}

static Location block_location(const Lowering *lowering, LLVMBasicBlockRef block) {
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
       instruction = LLVMGetNextInstruction(instruction))
    if (LLVMGetDebugLocLine(instruction) && !is_annotation(instruction))
      return value_location(lowering->unit, instruction);
  return lowering->builder->location;
}

static BlockId block_of(Walk *walk, LLVMBasicBlockRef source) {
  Lowering *lowering = walk->lowering;
  Arena *scratch = lowering->unit->scratch;
  BlockId block = map_get(&walk->blocks, address_key(source));
  if (block)
    return block;
  block = graph_add_block(lowering->builder->graph, block_location(lowering, source));
  *map_slot(scratch, &walk->blocks, address_key(source)) = block;
  PUSH(scratch, &walk->pending, source);
  FOR_EACH_PHI (phi, source)
    add_parameters(lowering, block, phi);
  return block;
}

// The phis of a block mostly list its predecessors in one order, so `place` is kept as a hint.
static LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from, unsigned *place) {
  while (LLVMGetIncomingBlock(phi, *place) != from)
    *place = (*place + 1) % LLVMCountIncoming(phi);
  return LLVMGetIncomingValue(phi, *place);
}

static void lower_edge(Walk *walk, LLVMValueRef branch, LLVMBasicBlockRef target,
                       NodeId predicate) {
  Lowering *lowering = walk->lowering;
  if (node_is_value(lowering->builder->graph, predicate, 0))
    return;
  BlockId block = block_of(walk, target);
  NodeVector arguments = {0};
  unsigned place = 0;
  FOR_EACH_PHI (phi, target)
    add_arguments(lowering, &arguments, phi,
                  incoming_value(phi, LLVMGetInstructionParent(branch), &place));
  build_jump(lowering->builder, block, predicate, arguments);
}

// The result of a call that has none to give is zero.
static void lower_return(Lowering *lowering, LLVMValueRef value) {
  Builder *builder = lowering->builder;
  uint32_t width = lowering->unit->interface->result.width;
  NodeId result = NO_NODE;
  if (width)
    result = value ? integer_of(lowering, value) : build_constant(builder, width, 0);
  build_return(builder, build_bit(builder, true), (NodeVector){0}, result);
}

static bool is_never_reached(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (is_annotation(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return LLVMIsAUnreachableInst(instruction);
}

// The last edge has no conditions: it is taken when no other is.
static EdgeVector switch_edges(Lowering *lowering, LLVMValueRef branch) {
  Arena *scratch = lowering->unit->scratch;
  unsigned count = LLVMGetNumSuccessors(branch);
  LLVMBasicBlockRef otherwise = LLVMGetSuccessor(branch, 0);
  if (is_never_reached(otherwise))
    otherwise = LLVMGetSuccessor(branch, count - 1);
  NodeId value = integer_operand(lowering, branch, 0);
  EdgeVector edges = {0};
  Map numbers = {0};
  for (unsigned index = 1; index < count; index++) {
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, index);
    if (target == otherwise)
      continue;
    uint32_t *number = map_slot(scratch, &numbers, address_key(target));
    if (!*number) {
      PUSH(scratch, &edges, (Edge){.target = target});
      *number = edges.count;
    }
    PUSH(scratch, &edges.items[*number - 1].conditions,
         build_binary(lowering->builder, OP_EQUAL, value,
                      integer_operand(lowering, branch, 2 * index)));
  }
  PUSH(scratch, &edges, (Edge){.target = otherwise});
  return edges;
}

static void lower_switch(Walk *walk, LLVMValueRef branch) {
  Builder *builder = walk->lowering->builder;
  EdgeVector edges = switch_edges(walk->lowering, branch);
  NodeId *taken = NEW_ARRAY(walk->lowering->unit->scratch, NodeId, edges.count);
  uint32_t cases = edges.count - 1;
  for (uint32_t index = 0; index < cases; index++) {
    Edge edge = edges.items[index];
    taken[index] = build_tree(builder, OP_OR, edge.conditions.items, edge.conditions.count);
    lower_edge(walk, branch, edge.target, taken[index]);
  }
  NodeId is_any_taken =
      cases ? build_tree(builder, OP_OR, taken, cases) : build_bit(builder, false);
  lower_edge(walk, branch, LAST(edges).target, build_not(builder, is_any_taken));
}

static void lower_branch(Walk *walk, LLVMValueRef branch) {
  Builder *builder = walk->lowering->builder;
  LLVMBasicBlockRef if_set = LLVMGetSuccessor(branch, 0);
  LLVMBasicBlockRef if_clear = LLVMGetSuccessor(branch, LLVMGetNumSuccessors(branch) - 1);
  if (if_set == if_clear || is_never_reached(if_set) || is_never_reached(if_clear)) {
    lower_edge(walk, branch, is_never_reached(if_set) ? if_clear : if_set,
               build_bit(builder, true));
    return;
  }
  NodeId condition = integer_of(walk->lowering, LLVMGetCondition(branch));
  lower_edge(walk, branch, if_set, condition);
  lower_edge(walk, branch, if_clear, build_not(builder, condition));
}

// Hands the odds of a branch or switch to the exits that it has become.
static void lower_odds(const Walk *walk, LLVMValueRef terminator) {
  const LlvmUnit *unit = walk->lowering->unit;
  Builder *builder = walk->lowering->builder;
  const double *odds = unit->likelihoods ? read_odds(unit, terminator) : NULL;
  if (!odds)
    return;
  Map exits = {0}; // by target
  FOR_EACH (exit, graph_block(builder->graph, builder->block)->exits)
    *map_slot(unit->scratch, &exits, graph_node(builder->graph, *exit)->attribute) = *exit;
  for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++) {
    NodeId exit =
        map_get(&exits, map_get(&walk->blocks, address_key(LLVMGetSuccessor(terminator, index))));
    if (exit)
      graph_node(builder->graph, exit)->traffic += odds[index] + SELDOM;
  }
  builder->graph->traffic = TRAFFIC_AS_ODDS;
}

static void lower_load(Lowering *lowering, Access access) {
  if (is_stream_probe(lowering->unit, access.value)) {
    NodeId status = load_status(lowering, pointer_of(lowering, access.pointer));
    define_integer(lowering, access.value,
                   build_resize(lowering->builder, status,
                                type_width(lowering->unit, LLVMTypeOf(access.value)), false));
    return;
  }
  NodeId bytes = load_bytes(lowering, accessed_pointer(lowering, access), (uint32_t)access.size);
  if (value_is_pointer(access.value))
    define_pointer_from_address(lowering, access.value, bytes);
  else
    define_integer(lowering, access.value,
                   build_resize(lowering->builder, bytes,
                                type_width(lowering->unit, LLVMTypeOf(access.value)), false));
}

static void lower_store(Lowering *lowering, Access access) {
  NodeId value = stored_form_of(lowering, access.value);
  value = build_resize(lowering->builder, value, 8 * (uint32_t)access.size, false);
  store_bytes(lowering, accessed_pointer(lowering, access), value);
}

static void lower_instruction(Walk *walk, LLVMValueRef instruction) {
  Lowering *lowering = walk->lowering;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMPHI:
  case LLVMAlloca:
    break;
  case LLVMLoad:
    lower_load(lowering, accesses_of(lowering->unit, instruction).items[0]);
    break;
  case LLVMStore:
    lower_store(lowering, accesses_of(lowering->unit, instruction).items[0]);
    break;
  case LLVMBr:
    lower_branch(walk, instruction);
    lower_odds(walk, instruction);
    break;
  case LLVMSwitch:
    lower_switch(walk, instruction);
    lower_odds(walk, instruction);
    break;
  case LLVMRet:
  case LLVMUnreachable:
    lower_return(lowering, LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL);
    break;
  default:
    if (is_transfer(instruction))
      lower_transfer(lowering, instruction);
    else if (float_unit_name(lowering->unit, called_function(instruction)))
      define_integer(lowering, instruction, apply_routine(lowering, instruction));
    else if (works_on_lanes(instruction))
      define_integer(lowering, instruction, compute_lanes(lowering, instruction));
    else if (value_is_pointer(instruction))
      compute_pointer(lowering, instruction);
    else if (LLVMTypeIsSized(LLVMTypeOf(instruction)))
      define_integer(lowering, instruction, compute_integer(lowering, instruction));
    else
      refuse_value(lowering, instruction);
  }
}

static void lower_failure(Walk *walk) {
  Builder *builder = walk->lowering->builder;
  NodeId always = build_bit(builder, true);
  if (walk->halt == ENTRY_BLOCK) {
    walk->halt = graph_add_block(builder->graph, builder->location);
    graph_block(builder->graph, walk->halt)->name = "failed";
    Builder halted = {builder->graph, walk->halt, builder->location};
    build_node(&halted, OP_FAIL, 0, 0, &always, 1);
    build_jump(&halted, walk->halt, always, (NodeVector){0});
  }
  build_jump(builder, walk->halt, always, (NodeVector){0});
}

// A load that LLVM has hoisted has lost its line, and is reported on that of what it feeds.
static LLVMValueRef placed_instruction(LLVMValueRef instruction) {
  enum { MOST_STEPS = 8 };
  if (!LLVMIsALoadInst(instruction))
    return instruction;
  for (int step = 0;
       step < MOST_STEPS && !LLVMGetDebugLocLine(instruction) && LLVMGetFirstUse(instruction);
       step++)
    instruction = LLVMGetUser(LLVMGetFirstUse(instruction));
  return instruction;
}

static void lower_block(Walk *walk, LLVMBasicBlockRef source) {
  Builder *builder = walk->lowering->builder;
  builder->block = map_get(&walk->blocks, address_key(source));
  builder->location = graph_block(builder->graph, builder->block)->location;
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(source); instruction;
       instruction = LLVMGetNextInstruction(instruction)) {
    if (is_annotation(instruction))
      continue;
    LLVMValueRef placed = placed_instruction(instruction);
    if (LLVMGetDebugLocLine(placed))
      builder->location = value_location(walk->lowering->unit, placed);
    if (is_call_to(instruction, FAILURE_MARKER)) {
      lower_failure(walk);
      return;
    }
    lower_instruction(walk, instruction);
  }
}

// Of the blocks that a latch goes to, the header is the nearest that dominates it.
static void describe_header(const Walk *walk, const Dominators *dominators, LLVMValueRef branch,
                            BlockId latch) {
  BlockId header = ENTRY_BLOCK;
  for (unsigned index = 0; index < LLVMGetNumSuccessors(branch); index++) {
    BlockId target = map_get(&walk->blocks, address_key(LLVMGetSuccessor(branch, index)));
    if (target > header && dominates(dominators, target, latch))
      header = target;
  }
  if (header != ENTRY_BLOCK)
    describe_loop(walk->lowering->unit, branch,
                  graph_block(walk->lowering->builder->graph, header));
}

static void apply_debug_information(const Walk *walk) {
  LlvmUnit *unit = walk->lowering->unit;
  Graph *graph = walk->lowering->builder->graph;
  Dominators dominators = dominators_find(unit->scratch, graph);
  FOR_EACH_INSTRUCTION (instruction, unit->top) {
    BlockId block = map_get(&walk->blocks, address_key(LLVMGetInstructionParent(instruction)));
    LLVMValueRef value = described_value(instruction);
    NodeId node = value ? map_get(&walk->lowering->nodes, address_key(value)) : NO_NODE;
    if (node)
      graph_name_node(graph, node, described_variable(unit, instruction).name);
    else if (is_call_to(instruction, "llvm.dbg.label") && block && !graph_block(graph, block)->name)
      graph_block(graph, block)->name = described_label(unit, instruction);
    else if (LLVMIsATerminatorInst(instruction))
      describe_header(walk, &dominators, instruction, block);
  }
}

static void define_arguments(Lowering *lowering) {
  const LlvmUnit *unit = lowering->unit;
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++) {
    LLVMValueRef parameter = LLVMGetParam(unit->top, index);
    if (value_is_pointer(parameter)) {
      ObjectId object = object_of(&lowering->analysis, parameter);
      lowering->layouts[object].memory.is_volatile =
          unit->interface->arguments.items[index].is_volatile;
      memory_of(lowering, object);
    } else {
      define_integer(lowering, parameter, build_input(lowering->builder, index));
    }
  }
}

void lower_top(LlvmUnit *unit, Graph *graph) {
  Builder builder = {graph, ENTRY_BLOCK, unit->interface->location};
  graph_block(graph, ENTRY_BLOCK)->location = builder.location;
  Lowering lowering = {.unit = unit, .builder = &builder, .analysis = find_points_to(unit)};
  lowering.layouts = lay_out_objects(unit, &lowering.analysis);
  lowering.memories = NEW_ARRAY(unit->scratch, uint32_t, lowering.analysis.objects.count);
  define_arguments(&lowering);
  Walk walk = {.lowering = &lowering};
  PUSH(unit->scratch, &walk.pending, LLVMGetEntryBasicBlock(unit->top));
  for (uint32_t next = 0; next < walk.pending.count; next++)
    lower_block(&walk, walk.pending.items[next]);
  apply_debug_information(&walk);
  attach_trip_laws(unit, graph);
}
