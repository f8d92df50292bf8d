// From the runs of a loop's body in the source to the runs of its header in the graph. They differ
// by where the loop is left, and by whether LLVM has rotated it.
#include "analysis/loops.h"
#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_likelihoods.h"
#include "front/llvm_odds.h"
#include "front/pragma_loops.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The last that is about the loop which the branch tests or closes, or NULL.
static TripLaw *law_of_branch(LlvmUnit *unit, LLVMValueRef branch) {
  Location place = value_location(unit, branch), loop = loop_location(unit, branch);
  FOR_EACH_REVERSE (law, unit->likelihoods->laws)
    if (span_contains(law->test, place) || is_same_place(law->loop.first, loop))
      return law;
  return NULL;
}

// LLVM names the outer header of such a nest after the inner one.
static void note_split_loop(LlvmUnit *unit, LLVMBasicBlockRef block) {
  if (!strstr(LLVMGetBasicBlockName(block), ".outer") || !only_successor(block))
    return;
  TripLaw *law = law_of_branch(unit, LLVMGetBasicBlockTerminator(only_successor(block)));
  if (law)
    law->is_split = true;
}

static void weigh_rotated_loop(LlvmUnit *unit, LLVMValueRef guard, LLVMValueRef latch) {
  TripLaw *law = law_of_branch(unit, latch);
  for (unsigned side = 0; side < 2; side++) {
    if (only_successor(LLVMGetSuccessor(guard, side)) != LLVMGetSuccessor(latch, side) || !law ||
        law->is_split)
      continue;
    law->guard =
        span_contains(law->test, value_location(unit, guard)) ? GUARD_OF_TEST : GUARD_OF_BREAK;
    uint64_t done = law->guard == GUARD_OF_BREAK;
    double entering = distribution_chance_above(&law->trips, done);
    set_chance(unit, guard, side, entering);
    if (entering > 0)
      set_chance(unit, latch, side,
                 1 - (entering / distribution_mean_groups(&law->trips, done, 1)));
  }
}

// A test that ends a loop is far likelier to fail once than every other time.
static void protect_from_merging(LlvmUnit *unit, LLVMValueRef branch, const Map *is_passed) {
  if (loop_location(unit, branch).file && !read_odds(unit, branch))
    set_neutral_odds(unit, branch, !map_get(is_passed, address_key(LLVMGetSuccessor(branch, 0))));
}

// LLVM would put guesses of its own in place of the odds of both copies of the branch.
void rotate_with_odds(LlvmUnit *unit, const char *passes) {
  run_passes(unit, "function(loop-simplify)");
  ValueVector originals = {0};
  Map is_original = {0}, numbers = {0}, is_passed = {0}; // the second by place, counting from 1
  FOR_EACH_INSTRUCTION (branch, unit->top) {
    if (LLVMIsATerminatorInst(branch))
      note_split_loop(unit, LLVMGetInstructionParent(branch));
    if (!is_conditional_branch(branch))
      continue;
    hide_odds(unit, branch, true);
    *map_slot(unit->scratch, &is_original, address_key(branch)) = true;
  }
  run_passes(unit, passes);
  ValueVector guards = {0};
  FOR_EACH_INSTRUCTION (branch, unit->top) {
    *map_slot(unit->scratch, &is_passed, address_key(LLVMGetInstructionParent(branch))) = true;
    if (!is_conditional_branch(branch))
      continue;
    hide_odds(unit, branch, false);
    protect_from_merging(unit, branch, &is_passed);
    if (!map_get(&is_original, address_key(branch))) {
      PUSH(unit->scratch, &guards, branch);
      continue;
    }
    PUSH(unit->scratch, &originals, branch);
    *map_slot(unit->scratch, &numbers, address_key(LLVMInstructionGetDebugLoc(branch))) =
        originals.count;
  }
  FOR_EACH (guard, guards) {
    uint32_t number = map_get(&numbers, address_key(LLVMInstructionGetDebugLoc(*guard)));
    if (number)
      weigh_rotated_loop(unit, *guard, originals.items[number - 1]);
  }
}

static bool is_test(const LoopForest *forest, const Loop *loop, NodeId exit, const TripLaw *law) {
  const Node *node = graph_node(forest->graph, exit);
  return forest->innermost[node->block] == loop && span_contains(law->test, node->location);
}

// A loop that the source does not have takes its place from its first instruction.
static bool describes(const LoopForest *forest, const Loop *loop, const TripLaw *law) {
  const Graph *graph = forest->graph;
  if (law->loop.first.file &&
      !is_same_place(law->loop.first, graph_block(graph, loop->header)->location))
    return false;
  FOR_EACH (exit, loop->exits)
    if (is_test(forest, loop, *exit, law) ||
        span_contains(law->loop, graph_node(graph, *exit)->location))
      return true;
  return false;
}

// Whether a run of the header can end at the loop's test without a run of the body.
static bool tests_first(const LoopForest *forest, const Loop *loop, const TripLaw *law) {
  BlockId latch = graph_node(forest->graph, loop->back_edges.items[0])->block;
  FOR_EACH (exit, loop->exits)
    if (is_test(forest, loop, *exit, law) && graph_node(forest->graph, *exit)->block != latch)
      return true;
  return false;
}

static void attach_law(Arena *arena, const LoopForest *forest, const Loop *loop,
                       const TripLaw *law) {
  const Graph *graph = forest->graph;
  Distribution *runs = NEW(arena, Distribution);
  bool is_tested_first = tests_first(forest, loop, law);
  uint64_t done = law->guard == GUARD_OF_BREAK;
  if (distribution_chance_above(&law->trips, done) == 0)
    *runs = distribution_uniform(1, 1);
  else if (!is_tested_first)
    *runs = distribution_shifted(arena, &law->trips, -(int64_t)done);
  else if (law->guard == GUARD_NONE)
    *runs = distribution_shifted(arena, &law->trips, 1);
  else {
    *runs = distribution_shifted(arena, &law->trips, 0);
    *runs = distribution_shifted(arena, runs, 1);
  }
  loop_facts(graph, loop)->law = runs;
  FOR_EACH (leaving, loop->exits) // the test now takes what stated breaks leave over
    if (is_test(forest, loop, *leaving, law))
      FOR_EACH (exit, graph_block(graph, graph_node(graph, *leaving)->block)->exits)
        graph_node(graph, *exit)->traffic = 0;
}

void attach_trip_laws(const LlvmUnit *unit, Graph *graph) {
  if (!unit->likelihoods)
    return;
  LoopForest forest = loops_find(unit->scratch, graph);
  FOR_EACH (loop, forest.loops)
    FOR_EACH_REVERSE (law, unit->likelihoods->laws)
      if (!law->is_split && describes(&forest, *loop, law)) {
        attach_law(unit->arena, &forest, *loop, law);
        graph->traffic = TRAFFIC_AS_ODDS;
        break;
      }
}
