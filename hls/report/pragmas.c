#include "report/pragmas.h"

#include "report/json_values.h"
#include "report/pragma_judges.h"
#include "split/split.h"
#include "support/text.h"

#include <string.h>

// One that could not be met has ended the build.
static DirectiveOutcome judge_interface(const Trial *trial) {
  (void)trial;
  return (DirectiveOutcome){true, NULL};
}

static DirectiveOutcome judge_tasks(const Trial *trial) {
  const Program *program = trial->report->program;
  if (!program->split)
    return UNMET(trial, "this pragma has no effect in an actor, whose loops run one after another");
  if (program->tasks && !trial->is_of_task)
    return UNMET(trial, "there are no tasks: within --units, one design serves the goal better");
  return program->split->outcomes[trial->directive - program->graph->interface->directives.items];
}

static Judge *const judges[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_PIPELINE] = judge_pipeline,     [DIRECTIVE_UNROLL] = judge_unroll,
    [DIRECTIVE_LOOP_FLATTEN] = judge_flatten,  [DIRECTIVE_LOOP_TRIPCOUNT] = judge_trip_count,
    [DIRECTIVE_DEPENDENCE] = judge_dependence, [DIRECTIVE_ALLOCATION] = judge_allocation,
    [DIRECTIVE_BIND_OP] = judge_binding,       [DIRECTIVE_ARRAY_PARTITION] = judge_partition,
    [DIRECTIVE_BIND_STORAGE] = judge_storage,  [DIRECTIVE_RESOURCE] = judge_storage,
    [DIRECTIVE_DATAFLOW] = judge_tasks,        [DIRECTIVE_STREAM] = judge_tasks,
    [DIRECTIVE_INTERFACE] = judge_interface,
};

static DirectiveVector directives_of(const Report *report) {
  return report->design->graph->interface->directives;
}

// The worst outcome in the tasks that it is about. If there is none, any task tells why.
static DirectiveOutcome judge_in_parts(Trial *trials, uint32_t count, const Directive *directive) {
  DirectiveOutcome outcome = {true, NULL};
  uint32_t concerned = 0;
  for (Trial *trial = trials; trial < trials + count && outcome.is_met; trial++) {
    trial->directive = directive;
    if (count > 1 && (concerns_loops(trial) || concerns_arrays(trial) || concerns_units(trial))) {
      outcome = judges[directive->kind](trial);
      concerned++;
    }
  }
  if (concerned > 1 && directive->kind == DIRECTIVE_ALLOCATION && outcome.is_met)
    return UNMET(trials, "ALLOCATION holds for each of %u tasks alone, since they share no units",
                 concerned);
  return concerned ? outcome : judges[directive->kind](trials);
}

// One for each directive, as far as the front end has let it through.
static const DirectiveOutcome *judge_all(Arena *arena, const Report *report) {
  DirectiveVector directives = directives_of(report);
  DirectiveOutcome *outcomes = NEW_ARRAY(arena, DirectiveOutcome, directives.count);
  if (!directives.count)
    return outcomes;
  uint32_t count = report_count_parts(report);
  Report *parts = NEW_ARRAY(arena, Report, count);
  Trial *trials = NEW_ARRAY(arena, Trial, count);
  for (uint32_t part = 0; part < count; part++) {
    parts[part] = report_of_part(report, part);
    trials[part] = (Trial){arena, &parts[part], report_loops(arena, &parts[part]), NULL,
                           report->design->tasks != NULL};
  }
  for (uint32_t index = 0; index < directives.count; index++) {
    const Directive *directive = &directives.items[index];
    outcomes[index] = directive->refusal        ? (DirectiveOutcome){false, directive->refusal}
                      : directive->outcome.note ? directive->outcome
                                                : judge_in_parts(trials, count, directive);
  }
  return outcomes;
}

void warn_of_unmet_pragmas(Arena *arena, const Report *report) {
  const DirectiveOutcome *outcome = judge_all(arena, report);
  FOR_EACH (directive, directives_of(report)) {
    if (!outcome->is_met && !directive->refusal)
      warn_at(directive->location, "%s", outcome->note);
    outcome++;
  }
}

void print_pragmas(Arena *arena, FILE *stream, const Report *report) {
  DirectiveVector directives = directives_of(report);
  const DirectiveOutcome *outcomes = judge_all(arena, report);
  uint32_t met = 0;
  for (uint32_t index = 0; index < directives.count; index++)
    met += outcomes[index].is_met && !directives.items[index].remark;
  if (directives.count)
    fprintf(stream, "  pragmas  %u of %u met%s\n", met, directives.count,
            met < directives.count ? "; the warnings explain the rest" : "");
}

json_t *pragmas_json(Arena *arena, const Report *report) {
  const DirectiveOutcome *outcome = judge_all(arena, report);
  json_t *list = json_array();
  FOR_EACH (directive, directives_of(report)) {
    StringVector notes = {0};
    if (outcome->note) // less its way out
      PUSH(arena, &notes, text_copy(arena, outcome->note, strcspn(outcome->note, "\n")));
    if (directive->remark && !directive->refusal)
      PUSH(arena, &notes, directive->remark);
    json_array_append_new(
        list, json_pack("{sosisosbso}", "file", text_or_null(directive->location.file), "line",
                        (int)directive->location.line, "text", text_or_null(directive->text), "met",
                        outcome->is_met && !directive->remark, "note",
                        text_or_null(notes.count ? text_join(arena, notes, "; ") : NULL)));
    outcome++;
  }
  return list;
}

bool report_hinted_latency(Arena *arena, const Report *report, Latency *latency) {
  if (report->design->circuit)
    return false;
  FOR_EACH (block, report->design->graph->blocks)
    if (block->loop.hinted_most > 0 && !block->loop.trip_count) {
      *latency = latency_as_hinted(arena, report->design->schedule);
      return true;
    }
  return false;
}
