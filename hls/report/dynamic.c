// Each construct's share and profile, and the order in which each processor works.
#include "report/dynamic.h"

#include "report/json_values.h"
#include "report/long_lines.h"
#include "support/number.h"
#include "support/printable.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
  Arena *arena;
  const StepProgram *program;
  uint32_t processor;
  bool is_in_procedure;
} Teller;

static const char *tell_steps(Teller teller, Steps steps);

static const char *tell_bodies(Teller teller, const Step *step) {
  StringVector bodies = {0};
  FOR_EACH (body, step->bodies) {
    const char *text = tell_steps(teller, *body);
    if (*text || step->kind == STEP_CASE)
      PUSH(teller.arena, &bodies, *text ? text : "-");
  }
  return text_join(teller.arena, bodies, step->kind == STEP_CASE ? " | " : " ");
}

// Empty for a step that only moves tokens.
static const char *tell_step(Teller teller, const Step *step) {
  if (step->kind == STEP_CALL) {
    bool is_told = teller.is_in_procedure;
    teller.is_in_procedure = true;
    return is_told ? "" : tell_steps(teller, teller.program->procedures.items[step->index]->steps);
  }
  if (!step->bodies.count)
    return step->label ? step->label : "";
  teller.is_in_procedure &= step->kind != STEP_DEPTH;
  const char *bodies = tell_bodies(teller, step);
  if (step->kind == STEP_REPEAT)
    return *bodies ? text_format(teller.arena, "%" PRIu64 "(%s)", step->count, bodies) : "";
  if (step->kind == STEP_TURN)
    return bodies;
  const char *head =
      step->kind == STEP_DEEPER ? step->label : construct_kind_name(step->construct->kind);
  return *bodies ? text_format(teller.arena, "%s{%s}", head, bodies) : head;
}

static const char *tell_steps(Teller teller, Steps steps) {
  StringVector parts = {0};
  FOR_EACH (step, steps) {
    const char *text =
        step->processors & processor_bit(teller.processor) ? tell_step(teller, step) : "";
    if (*text)
      PUSH(teller.arena, &parts, text);
  }
  return text_join(teller.arena, parts, " ");
}

static const char *order_of(Arena *arena, const StepProgram *program, uint32_t processor) {
  return tell_steps((Teller){arena, program, processor, false},
                    program->procedures.items[0]->steps);
}

static const char *describe_law(Arena *arena, const Construct *construct) {
  if (construct->kind != CONSTRUCT_CASE)
    return distribution_describe(arena, &construct->distribution);
  StringVector chances = {0};
  FOR_EACH (outcome, construct->distribution.outcomes)
    PUSH(arena, &chances, text_format(arena, "%.4g", outcome->chance));
  return text_format(arena, "list(%s)", text_join(arena, chances, ", "));
}

static json_t *cycles_json(double cycles) { return json_real(round(cycles * 10) / 10); }

static json_t *construct_json(Arena *arena, const Construct *construct, Allotment allotment) {
  const Share *share = allotment.share;
  json_t *processors = json_array();
  for (ProcessorSet rest = allotment.processors; rest; rest &= rest - 1)
    json_array_append_new(processors, json_integer(trailing_zeros(rest)));
  return json_pack("{s:o, s:s, s:i, s:s, s:o, s:i, s:i, s:I, s:o, s:o, s:o}", "name",
                   text_or_null(construct->name), "kind", construct_kind_name(construct->kind),
                   "line", construct->location.line, "distribution", describe_law(arena, construct),
                   "processors", processors, "groups", share->groups, "group_size",
                   share->group_size, "assumed", (json_int_t)share->profile.assumed,
                   "assumed_cycles", cycles_json(share->profile.length), "expected_overrun",
                   cycles_json(share->profile.overrun), "cost", cycles_json(share->profile.cost));
}

// A guard is part of its recursion.
static bool is_listed(const Construct *construct) { return !construct->is_guard; }

json_t *dynamic_json(const DynamicReport *report) {
  Arena *arena = arena_create();
  const StepProgram *steps = &report->steps;
  const Structure *structure = steps->structure;
  json_t *constructs = json_array(), *orders = json_array(), *cycles = json_object();
  for (ConstructId id = 0; id < structure->constructs.count; id++)
    if (is_listed(&structure->constructs.items[id]))
      json_array_append_new(constructs, construct_json(arena, &structure->constructs.items[id],
                                                       steps->allotments[id]));
  for (uint32_t processor = 0; processor < MAX(report->wishes.processors, 1U); processor++)
    json_array_append_new(orders, text_or_null(order_of(arena, steps, processor)));
  for (ActorId id = 0; id < structure->cast->parts.count; id++)
    if (cast_actor(structure->cast, id)->function)
      json_object_set_new(cycles, cast_actor(structure->cast, id)->name,
                          cycles_json(report->costs[id].cycles));
  arena_destroy(arena);
  return json_pack("{s:s, s:o, s:o, s:o}", "assume", assumption_name(report->wishes.assumption),
                   "constructs", constructs, "orders", orders, "firing_cycles", cycles);
}

static void print_construct(Arena *arena, FILE *stream, const Construct *construct,
                            const Share *share) {
  static const char *const assumed[] = {"branch", "count", "count", "depth"};
  fprintf(stream, "  %-8s %s, %s: ", construct_kind_name(construct->kind),
          text_printable(arena, construct->name), describe_law(arena, construct));
  if (share->groups > 1)
    fprintf(stream, "%u groups of ", share->groups);
  fprintf(stream, "%u processor%s, assumed %s %" PRIu64 ", cost %.0f\n", share->group_size,
          share->group_size == 1 ? "" : "s", assumed[construct->kind], share->profile.assumed,
          share->profile.cost);
}

void dynamic_print_summary(FILE *stream, const DynamicReport *report) {
  Arena *arena = arena_create();
  const StepProgram *steps = &report->steps;
  for (ConstructId id = 0; id < steps->structure->constructs.count; id++)
    if (is_listed(&steps->structure->constructs.items[id]))
      print_construct(arena, stream, &steps->structure->constructs.items[id],
                      steps->allotments[id].share);
  ProcessorSet working = steps->procedures.items[0]->processors;
  for (ProcessorSet rest = working; rest; rest &= rest - 1) {
    fprintf(stream, "  order %-2u ", trailing_zeros(rest));
    print_long_line(arena, stream, order_of(arena, steps, trailing_zeros(rest)));
  }
  uint32_t used = (uint32_t)__builtin_popcountll(working);
  if (used < report->wishes.processors)
    fprintf(stream, "  note     %u of the %u processors would gain nothing, and %s not built\n",
            report->wishes.processors - used, report->wishes.processors,
            used + 1 == report->wishes.processors ? "is" : "are");
  arena_destroy(arena);
}
