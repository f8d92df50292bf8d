#include "front/pragma_calls.h"

#include "analysis/governed.h"
#include "front/llvm_debug.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

// Linking numbers the static functions that share a name.
static bool has_name(LLVMValueRef function, const char *name) {
  const char *own = value_name(function);
  return name_starts_with(function, name) && (!own[strlen(name)] || own[strlen(name)] == '.');
}

bool function_holds(LlvmUnit *unit, LLVMValueRef function, const Directive *directive) {
  return has_name(function, directive->function) &&
         locations_share_line(value_location(unit, function), directive->function_location);
}

static bool is_about_function(const Directive *directive) {
  return directive->kind == DIRECTIVE_ALLOCATION && !allocates_operations(directive);
}

static bool concerns(LlvmUnit *unit, LLVMValueRef function, const Directive *directive) {
  if (directive->refusal)
    return false;
  return is_about_function(directive)
             ? has_name(function, directive->values[KEY_INSTANCES].word)
             : directive->kind == DIRECTIVE_INLINE && function_holds(unit, function, directive);
}

void refuse_unused_directives(LlvmUnit *unit, ValueVector used) {
  FOR_EACH (directive, unit->interface->directives) {
    if (directive->refusal)
      continue;
    bool is_held = false, has_subject = !is_about_function(directive);
    FOR_EACH (function, used) {
      is_held = is_held || function_holds(unit, *function, directive);
      has_subject = has_subject || concerns(unit, *function, directive);
    }
    if (!is_held || !has_subject)
      directive->refusal =
          text_format(unit->arena, "'%s' calls no function '%s'", unit->interface->name,
                      is_held ? directive->values[KEY_INSTANCES].word : directive->function);
  }
}

// Zero for any number.
static uint32_t copies_allowed(const Directive *directive) {
  return is_about_function(directive) ? directive_number(directive, KEY_LIMIT, 0)
                                      : directive_has(directive, KEY_OFF);
}

CallWishes call_wishes(LlvmUnit *unit, LLVMValueRef function) {
  CallWishes wishes = {0};
  FOR_EACH (directive, unit->interface->directives) {
    if (!concerns(unit, function, directive))
      continue;
    uint32_t limit = copies_allowed(directive);
    if (limit && (!wishes.most_copies || limit < wishes.most_copies))
      wishes.most_copies = limit;
    wishes.is_inlined |= directive->kind == DIRECTIVE_INLINE && !limit;
    wishes.inlines_callees |= directive_has(directive, KEY_RECURSIVE);
  }
  return wishes;
}

static DirectiveOutcome judge_copies(Arena *arena, const Directive *directive, const char *name,
                                     CallFacts facts) {
  uint32_t limit = copies_allowed(directive);
  if (limit && facts.copies > limit)
    return (DirectiveOutcome){
        false, text_format(arena, "'%s' has %.0f copies, since %s", name, facts.copies,
                           facts.is_in_pipeline ? "a pipeline cannot wait for a shared function"
                           : facts.is_in_task   ? "tasks that run together cannot share one"
                           : facts.is_shared    ? "its calls are too many for one"
                                                : "not all its calls match its definition")};
  if (!limit && facts.is_shared && directive->kind == DIRECTIVE_INLINE)
    return (DirectiveOutcome){
        false, text_format(arena, "'%s' is shared instead of inlined, since %s", name,
                           facts.is_recursive ? "it is recursive"
                                              : "its copies would be too many or too large")};
  return (DirectiveOutcome){true, facts.is_shared
                                      ? "its calls share one copy"
                                      : text_format(arena, "inlined in %.0f place%s", facts.copies,
                                                    facts.copies == 1 ? "" : "s")};
}

void note_call_outcomes(LlvmUnit *unit, LLVMValueRef function, CallFacts facts) {
  FOR_EACH (directive, unit->interface->directives)
    if (concerns(unit, function, directive))
      directive->outcome = judge_copies(unit->arena, directive, value_name(function), facts);
}
