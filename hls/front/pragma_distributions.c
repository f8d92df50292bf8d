// Turns each DISTRIBUTION pragma into the odds of the branches that it is about.
#include "front/llvm_debug.h"
#include "front/llvm_likelihoods.h"
#include "front/llvm_odds.h"
#include "front/llvm_recursion_shape.h"
#include "front/pragma_calls.h"
#include "support/text.h"

#include <math.h>

#define MOST_CALLS 1e9

// The branches of a condition such as `a && b`, and the blocks where it holds and fails.
typedef struct {
  ValueVector branches;
  LLVMBasicBlockRef holds, fails;
} Condition;

static ValueVector terminators_within(LlvmUnit *unit, LLVMValueRef function, SourceSpan span) {
  ValueVector found = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if ((is_conditional_branch(instruction) || LLVMIsASwitchInst(instruction)) &&
        span_contains(span, value_location(unit, instruction)))
      PUSH(unit->scratch, &found, instruction);
  return found;
}

// The blocks go by the names that clang gives them.
static Condition find_condition(ValueVector branches) {
  FOR_EACH_REVERSE (branch, branches)
    for (unsigned side = 0; side < 2 && is_conditional_branch(*branch); side++) {
      LLVMValueRef target = LLVMBasicBlockAsValue(LLVMGetSuccessor(*branch, side));
      if (name_starts_with(target, "if.then") || name_starts_with(target, "for.body") ||
          name_starts_with(target, "while.body"))
        return (Condition){branches, LLVMGetSuccessor(*branch, side),
                           LLVMGetSuccessor(*branch, 1 - side)};
    }
  return (Condition){0};
}

// The chance of a successor, if each branch that settles the condition leans so far to holding.
static double successor_chance(const Condition *condition, LLVMValueRef terminator, unsigned index,
                               double leaning) {
  if (!is_conditional_branch(terminator))
    return 1.0 / LLVMGetNumSuccessors(terminator);
  LLVMBasicBlockRef own = LLVMGetSuccessor(terminator, index),
                    other = LLVMGetSuccessor(terminator, 1 - index);
  if (own == condition->holds || other == condition->fails)
    return leaning;
  return own == condition->fails || other == condition->holds ? 1 - leaning : 0.5;
}

static double chance_of_holding(const Condition *condition, double leaning) {
  Arena *arena = arena_create();
  Map numbers = {0};
  VECTOR(double) chances = {0}; // of reaching each block, by its number
  PUSH(arena, &chances, 0);
  LLVMBasicBlockRef first = LLVMGetInstructionParent(condition->branches.items[0]);
  for (LLVMBasicBlockRef block = first; block && block != condition->holds;
       block = LLVMGetNextBasicBlock(block)) {
    double here = block == first ? 1 : chances.items[map_get(&numbers, address_key(block))];
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++) {
      uint32_t *number =
          map_slot(arena, &numbers, address_key(LLVMGetSuccessor(terminator, index)));
      if (!*number) {
        *number = chances.count;
        PUSH(arena, &chances, 0);
      }
      chances.items[*number] += here * successor_chance(condition, terminator, index, leaning);
    }
  }
  double chance = chances.items[map_get(&numbers, address_key(condition->holds))];
  arena_destroy(arena);
  return chance;
}

static void weigh_condition(const LlvmUnit *unit, const Condition *condition, double chance) {
  enum { HALVINGS = 40 };
  double low = 0, high = 1;
  for (uint32_t round = 0; round < HALVINGS; round++) {
    double middle = (low + high) / 2;
    *(chance_of_holding(condition, middle) < chance ? &low : &high) = middle;
  }
  FOR_EACH (branch, condition->branches)
    if (is_conditional_branch(*branch))
      set_chance(unit, *branch, 0, successor_chance(condition, *branch, 0, high));
}

// This and the next three return why they cannot follow the pragma, or NULL.
static const char *weigh_switch(LlvmUnit *unit, LLVMValueRef choice, const Distribution *law) {
  unsigned cases = LLVMGetNumSuccessors(choice) - 1;
  if (law->outcomes.count != cases && law->outcomes.count != cases + 1)
    return text_format(unit->arena,
                       "it has %u probabilities for %u case%s\ngive one for each case as written, "
                       "and then one for the default",
                       law->outcomes.count, cases, cases == 1 ? "" : "s");
  double *odds = NEW_ARRAY(unit->scratch, double, cases + 1);
  FOR_EACH (outcome, law->outcomes)
    odds[(outcome->count + 1) % (cases + 1)] = outcome->chance;
  set_odds(unit, choice, odds);
  return NULL;
}

static const char *weigh_branch(LlvmUnit *unit, LLVMValueRef function, const Directive *directive,
                                const Distribution *law) {
  if (!directive->test.first.file)
    return "no `if` or `switch` follows it\nput it on the line before one";
  ValueVector branches = terminators_within(unit, function, directive->test);
  if (branches.count && LLVMIsASwitchInst(LAST(branches)))
    return weigh_switch(unit, LAST(branches), law);
  Condition condition = find_condition(branches);
  if (!condition.holds)
    return "its condition is a constant, or its statement comes from a macro";
  if (law->outcomes.count != 2)
    return "an `if` has two branches\ngive the chance that its condition holds";
  weigh_condition(unit, &condition, distribution_chance(law, 1));
  return NULL;
}

// The odds of its test give the right mean where the loop does not stay one, as round a shared
// function.
static const char *weigh_loop(LlvmUnit *unit, LLVMValueRef function, const Directive *directive,
                              const Distribution *law) {
  if (!directive->loop.file)
    return "it stands outside any loop\nmove it into the body of the loop that it describes";
  Condition test = find_condition(terminators_within(unit, function, directive->test));
  if (test.holds)
    weigh_condition(unit, &test, 1 - (1 / (1 + distribution_mean(law))));
  PUSH(unit->scratch, &unit->likelihoods->laws,
       (TripLaw){.trips = *law, .loop = directive->scope, .test = directive->test});
  return NULL;
}

// The mean of 1 + width + ... + width^(depth - 1); above MOST_CALLS if it is no use.
static double mean_inner_calls(const Distribution *depth, uint32_t width) {
  if (width == 1)
    return distribution_mean(depth);
  double calls = 0, level = 1;
  for (uint64_t above = 0; above < depth->most && calls <= MOST_CALLS; above++) {
    double here = level * distribution_chance_above(depth, above);
    if (depth->kind == DISTRIBUTION_GEOMETRIC && above == depth->least)
      return width * depth->continuing < 1 ? calls + (here / (1 - (width * depth->continuing)))
                                           : INFINITY;
    if (here == 0)
      break;
    calls += here;
    level *= width;
  }
  return calls;
}

static void weigh_decider(const LlvmUnit *unit, Decider decider, double going_on) {
  unsigned count = LLVMGetNumSuccessors(decider.terminator), leaves = 0;
  double *odds = NEW_ARRAY(unit->scratch, double, count);
  for (unsigned index = 0; index < count; index++)
    leaves += decider.makes_leaf[index];
  for (unsigned index = 0; index < count; index++)
    odds[index] = decider.makes_leaf[index] ? (1 - going_on) / leaves : going_on / (count - leaves);
  set_odds(unit, decider.terminator, odds);
}

static SourceSpan span_of_deciders(LlvmUnit *unit, const RecursionShape *shape) {
  Location first = value_location(unit, shape->deciders.items[0].terminator);
  SourceSpan span = {first, first};
  FOR_EACH (decider, shape->deciders) {
    Location place = value_location(unit, decider->terminator);
    if (span_contains((SourceSpan){place, span.last}, span.first))
      span.first = place;
    else if (!span_contains(span, place))
      span.last = place;
  }
  return span;
}

// Each call is taken to be an inner one with one chance, which gives the mean number of calls.
static const char *weigh_recursion(LlvmUnit *unit, LLVMValueRef function, const Distribution *law) {
  RecursionShape shape = find_recursion_shape(unit, function);
  if (!shape.calls.count)
    return "its function does not call itself";
  if (!shape.width || !shape.deciders.count)
    return "the depth does not tell the work, since the number of recursive calls varies\n"
           "describe the function's branches and loops instead, or use --profile";
  double inner = mean_inner_calls(law, shape.width);
  if (inner > MOST_CALLS)
    return text_format(unit->arena,
                       "at %u call%s a level, this depth means more than %.0e calls on average",
                       shape.width, shape.width == 1 ? "" : "s", MOST_CALLS);
  double chance = inner / (1 + (shape.width * inner));
  FOR_EACH (decider, shape.deciders)
    weigh_decider(unit, *decider, pow(chance, 1.0 / shape.deciders.count));
  FOR_EACH (call, shape.calls)
    set_call_count(unit, *call, inner * shape.width / shape.calls.count);
  if (shape.width == 1)
    PUSH(unit->scratch, &unit->likelihoods->laws,
         (TripLaw){.trips = *law, .test = span_of_deciders(unit, &shape)});
  return NULL;
}

static void follow(LlvmUnit *unit, LLVMValueRef function, Directive *directive) {
  bool is_branch = directive_has(directive, KEY_BRANCH),
       is_loop = directive_has(directive, KEY_TRIPS);
  if (is_branch + is_loop + directive_has(directive, KEY_DEPTH) != 1) {
    directive->refusal = "DISTRIBUTION needs one of branch=, trips= and depth=";
    return;
  }
  DirectiveKey key = is_branch ? KEY_BRANCH : is_loop ? KEY_TRIPS : KEY_DEPTH;
  Distribution law =
      distribution_parse(unit->arena, directive->values[key].word, is_branch, directive->location);
  directive->refusal = is_branch ? weigh_branch(unit, function, directive, &law)
                       : is_loop ? weigh_loop(unit, function, directive, &law)
                                 : weigh_recursion(unit, function, &law);
  directive->outcome = (DirectiveOutcome){
      true, is_branch ? "taken as the odds of its branches"
                      : text_format(unit->arena, "its mean is %g", distribution_mean(&law))};
}

static bool has_odds(const LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_BLOCK (block, function)
      if (read_odds(unit, LLVMGetBasicBlockTerminator(block)))
        return true;
  return false;
}

void follow_distributions(LlvmUnit *unit) {
  unit->likelihoods = NEW(unit->scratch, Likelihoods);
  FOR_EACH_DIRECTIVE (directive, unit->interface->directives, DIRECTIVE_DISTRIBUTION) {
    directive->outcome = (DirectiveOutcome){true, "not needed, since its function is gone"};
    FOR_EACH_FUNCTION (function, unit->module)
      if (!LLVMIsDeclaration(function) && function_holds(unit, function, directive))
        follow(unit, function, directive);
  }
  if (!unit->likelihoods->laws.count && !has_odds(unit))
    unit->likelihoods = NULL;
}
