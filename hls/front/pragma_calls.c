#include "front/pragma_calls.h"

#include "analysis/governed.h"
#include "front/llvm_debug.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

bool function_holds(LlvmUnit *unit, LLVMValueRef function, const Directive *directive) {
  return locations_share_line(value_location(unit, function), directive->function_location) &&
         !strcmp(written_name(unit->scratch, function), directive->function);
}

static bool is_about_function(const Directive *directive) {
  return directive->kind == DIRECTIVE_ALLOCATION && !allocates_operations(directive);
}

// Functions go by their index plus one here. Linking numbers the static ones that share a name.
typedef struct {
  StringMap first;
  uint32_t *next;
} Namesakes;

static Namesakes find_namesakes(Arena *arena, ValueVector functions) {
  Namesakes namesakes = {.next = NEW_ARRAY(arena, uint32_t, functions.count + 1)};
  for (uint32_t number = functions.count; number; number--) {
    uint32_t *first =
        string_map_slot(arena, &namesakes.first, written_name(arena, functions.items[number - 1]));
    namesakes.next[number] = *first;
    *first = number;
  }
  return namesakes;
}

// Zero if none of the functions does.
static uint32_t find_holder(LlvmUnit *unit, ValueVector functions, const Namesakes *namesakes,
                            const Directive *directive) {
  uint32_t number = string_map_get(&namesakes->first, directive->function);
  while (number && !function_holds(unit, functions.items[number - 1], directive))
    number = namesakes->next[number];
  return number;
}

CallPragmas *sort_call_pragmas(LlvmUnit *unit, ValueVector used) {
  Namesakes namesakes = find_namesakes(unit->scratch, used);
  CallPragmas *pragmas = NEW_ARRAY(unit->scratch, CallPragmas, used.count);
  FOR_EACH (directive, unit->interface->directives) {
    if (directive->refusal)
      continue;
    uint32_t holder = find_holder(unit, used, &namesakes, directive);
    const char *name = is_about_function(directive) ? directive->values[KEY_INSTANCES].word : NULL;
    uint32_t subject = name ? string_map_get(&namesakes.first, name) : 0;
    if (!holder || (name && !subject))
      directive->refusal = text_format(unit->arena, "'%s' calls no function '%s'",
                                       unit->interface->name, holder ? name : directive->function);
    else if (directive->kind == DIRECTIVE_INLINE)
      subject = holder;
    for (; subject && !directive->refusal; subject = namesakes.next[subject])
      if (name || function_holds(unit, used.items[subject - 1], directive))
        PUSH(unit->scratch, &pragmas[subject - 1], directive);
  }
  return pragmas;
}

// Zero for any number.
static uint32_t copies_allowed(const Directive *directive) {
  return is_about_function(directive) ? directive_number(directive, KEY_LIMIT, 0)
                                      : directive_has(directive, KEY_OFF);
}

CallWishes call_wishes(CallPragmas pragmas) {
  CallWishes wishes = {0};
  FOR_EACH (pragma, pragmas) {
    uint32_t limit = copies_allowed(*pragma);
    if (limit && (!wishes.most_copies || limit < wishes.most_copies))
      wishes.most_copies = limit;
    wishes.is_inlined |= (*pragma)->kind == DIRECTIVE_INLINE && !limit;
    wishes.inlines_callees |= directive_has(*pragma, KEY_RECURSIVE);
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

void note_call_outcomes(Arena *arena, CallPragmas pragmas, const char *function, CallFacts facts) {
  FOR_EACH (pragma, pragmas)
    (*pragma)->outcome = judge_copies(arena, *pragma, function, facts);
}
