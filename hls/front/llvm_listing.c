// Gives each instruction a statement and each statement a block. The blocks are the textbook's:
// those that only jump are left out, and those that always follow one another are one.
#include "front/llvm_listing.h"

#include "front/llvm_assignments.h"
#include "front/llvm_edit.h"
#include "front/llvm_passes.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
  Transcript transcript;
  Map positions; // of LLVM's blocks, in the function
  Map is_reached;
  Map entry_counts; // of those that are kept
  Map blocks;       // the listing's, counting from 1, of those that start one
  ValueVector listed;
  ValueVector terminators; // of the listing's blocks
} Walk;

static bool only_jumps(const Walk *walk, LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (!LLVMIsATerminatorInst(instruction) && is_unspoken(walk->transcript.unit, instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return LLVMIsATerminatorInst(instruction) && only_successor(block);
}

// One block of an empty endless loop is kept.
static bool is_left_out(const Walk *walk, LLVMBasicBlockRef block) {
  uint32_t position = map_get(&walk->positions, address_key(block));
  if (!map_get(&walk->is_reached, address_key(block)))
    return true;
  if (!position || !only_jumps(walk, block))
    return false;
  LLVMBasicBlockRef next = only_successor(block);
  return !only_jumps(walk, next) || map_get(&walk->positions, address_key(next)) > position;
}

static LLVMBasicBlockRef destination(const Walk *walk, LLVMValueRef terminator, unsigned index) {
  LLVMBasicBlockRef block = LLVMGetSuccessor(terminator, index);
  while (is_left_out(walk, block))
    block = only_successor(block);
  return block;
}

// The block that goes on from this one and from no other, or NULL.
static LLVMBasicBlockRef continuation(const Walk *walk, LLVMBasicBlockRef block) {
  if (!only_successor(block))
    return NULL;
  LLVMBasicBlockRef next = destination(walk, LLVMGetBasicBlockTerminator(block), 0);
  return map_get(&walk->entry_counts, address_key(next)) == 1 ? next : NULL;
}

static void find_reached_blocks(Walk *walk) {
  const LlvmUnit *unit = walk->transcript.unit;
  VECTOR(LLVMBasicBlockRef) pending = {0};
  PUSH(unit->scratch, &pending, LLVMGetEntryBasicBlock(unit->top));
  while (pending.count) {
    LLVMBasicBlockRef block = POP(&pending);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (!(*map_slot(unit->scratch, &walk->is_reached, address_key(block)))++)
      for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++)
        PUSH(unit->scratch, &pending, LLVMGetSuccessor(terminator, index));
  }
  // A phi may name a value of the others, and there a value may be defined by itself.
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (LLVMGetFirstUse(instruction) &&
        !map_get(&walk->is_reached, address_key(LLVMGetInstructionParent(instruction))))
      LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
}

static void count_entries(Walk *walk) {
  const LlvmUnit *unit = walk->transcript.unit;
  uint32_t position = 0;
  FOR_EACH_BLOCK (block, unit->top)
    *map_slot(unit->scratch, &walk->positions, address_key(block)) = position++;
  FOR_EACH_BLOCK (block, unit->top) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned count = is_left_out(walk, block) ? 0 : LLVMGetNumSuccessors(terminator);
    for (unsigned index = 0; index < count; index++) // the arm of a decision starts a block
      *map_slot(unit->scratch, &walk->entry_counts,
                address_key(destination(walk, terminator, index))) += count > 1 ? 2 : 1;
  }
}

static void set_statement(Walk *walk, LLVMValueRef value, StatementId id) {
  *map_slot(walk->transcript.unit->scratch, &walk->transcript.statements, address_key(value)) = id;
}

// Returns the value's statement if that had no variable until now, and else zero.
static StatementId name_value(Walk *walk, LLVMValueRef value, const char *variable) {
  Listing *listing = walk->transcript.listing;
  StatementId id = map_get(&walk->transcript.statements, address_key(without_casts(value)));
  Statement *statement = listing_statement(listing, id);
  if (statement_is_leaf(statement) || statement->variable || !variable)
    return 0;
  statement->variable = text_format(listing->arena, "%s", variable);
  return id;
}

static void list_instruction(Walk *walk, BlockId block, LLVMValueRef instruction) {
  LlvmUnit *unit = walk->transcript.unit;
  Listing *listing = walk->transcript.listing;
  if (is_call_to(instruction, "llvm.dbg.value") && described_value(instruction))
    name_value(walk, described_value(instruction), described_variable(unit, instruction).name);
  if (is_unspoken(unit, instruction))
    return;
  MarkedAssignment assignment = marked_assignment(instruction);
  StatementId id =
      assignment.variable ? name_value(walk, assignment.value, assignment.variable) : 0;
  if (id) {
    set_statement(walk, instruction, id);
    return;
  }
  Statement statement = {STATEMENT_OPERATION, .location = value_location(unit, instruction)};
  set_statement(walk, instruction, listing_add(listing, block, statement));
  PUSH(unit->scratch, &walk->listed, instruction);
  if (!listing->blocks.items[block].location.line)
    listing->blocks.items[block].location = statement.location;
  bool is_own_name = !LLVMGetSubprogram(unit->top) && *value_name(instruction);
  name_value(walk, instruction, is_own_name ? value_name(instruction) : assignment.variable);
}

static void list_block(Walk *walk, LLVMBasicBlockRef first) {
  Arena *scratch = walk->transcript.unit->scratch;
  BlockId block = listing_add_block(walk->transcript.listing, NULL, NOWHERE);
  *map_slot(scratch, &walk->blocks, address_key(first)) = block + 1;
  LLVMBasicBlockRef last = first;
  for (LLVMBasicBlockRef part = first; part; part = continuation(walk, part)) {
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(part); instruction;
         instruction = LLVMGetNextInstruction(instruction))
      list_instruction(walk, block, instruction);
    last = part;
  }
  PUSH(scratch, &walk->terminators, LLVMGetBasicBlockTerminator(last));
}

static const char *edge_label(Walk *walk, LLVMValueRef terminator, unsigned index) {
  if (!LLVMIsASwitchInst(terminator))
    return index ? "false" : "true";
  if (!index)
    return "default";
  StatementId value =
      operand_statement(&walk->transcript, LLVMGetOperand(terminator, 2 * index), true);
  return listing_statement(walk->transcript.listing, value)->symbol;
}

static void connect_block(Walk *walk, BlockId block) {
  Listing *listing = walk->transcript.listing;
  LLVMValueRef terminator = walk->terminators.items[block];
  unsigned count = LLVMGetNumSuccessors(terminator);
  for (unsigned index = 0; index < count; index++)
    listing_add_edge(listing, block,
                     map_get(&walk->blocks, address_key(destination(walk, terminator, index))) - 1,
                     count > 1 ? edge_label(walk, terminator, index) : NULL);
  if (count > 1)
    listing->blocks.items[block].condition =
        operand_statement(&walk->transcript, LLVMGetOperand(terminator, 0), true);
  listing->blocks.items[block].is_switch = LLVMIsASwitchInst(terminator);
}

static void list_arguments(Walk *walk) {
  LlvmUnit *unit = walk->transcript.unit;
  Listing *listing = walk->transcript.listing;
  bool is_as_declared = LLVMCountParams(unit->top) == unit->interface->arguments.count;
  for (uint32_t index = 0; index < LLVMCountParams(unit->top); index++) {
    LLVMValueRef parameter = LLVMGetParam(unit->top, index);
    const char *name = is_as_declared && !*value_name(parameter)
                           ? unit->interface->arguments.items[index].name
                           : text_format(unit->arena, "%s", value_name(parameter));
    set_statement(
        walk, parameter,
        value_is_pointer(parameter)
            ? listing_object(listing, name)
            : listing_add(listing, NO_BLOCK, (Statement){STATEMENT_INPUT, .symbol = name}));
  }
}

static void complete_statement(Walk *walk, LLVMValueRef instruction) {
  Statement described = describe_instruction(&walk->transcript, instruction);
  Statement *statement = listing_statement(
      walk->transcript.listing, map_get(&walk->transcript.statements, address_key(instruction)));
  described.variable = statement->variable;
  described.location = statement->location;
  described.is_void =
      !LLVMTypeIsSized(LLVMTypeOf(instruction)) ||
      (described.kind == STATEMENT_CALL && !described.variable && !LLVMGetFirstUse(instruction));
  *statement = described;
}

Listing list_top(LlvmUnit *unit) {
  Listing listing = listing_create(unit->arena, unit->interface->module);
  Walk walk = {.transcript = {.unit = unit, .listing = &listing}};
  note_fields(&walk.transcript);
  choose_inlined_as_written(unit);
  mark_assignments(unit);
  run_passes(unit, "always-inline,function(mem2reg)");
  show_debug_records(unit, true);
  list_arguments(&walk);
  find_reached_blocks(&walk);
  count_entries(&walk);
  FOR_EACH_BLOCK (block, unit->top)
    if (!is_left_out(&walk, block) && map_get(&walk.entry_counts, address_key(block)) != 1)
      list_block(&walk, block);
  FOR_EACH (instruction, walk.listed)
    complete_statement(&walk, *instruction);
  for (BlockId block = 0; block < listing.blocks.count; block++)
    connect_block(&walk, block);
  listing_name_values(&listing);
  return listing;
}
