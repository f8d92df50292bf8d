// Judges the pragmas about loops. A loop carries its wishes through every pass, so those that no
// loop of the design has belong to one that is gone.
#include "analysis/dependence.h"
#include "opt/passes.h"
#include "report/pragma_judges.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

static bool wishes_hold(const LoopWishes *wishes, const Directive *directive) {
  FOR_EACH (promise, wishes->promises)
    if (*promise == directive)
      return true;
  return wishes->pipeline == directive || wishes->unroll == directive ||
         wishes->flatten == directive || wishes->trip_count == directive;
}

static bool loop_holds(const LoopFacts *facts, const Directive *directive) {
  for (const LoopWishes *wishes = facts->wishes; wishes; wishes = wishes->merged)
    if (wishes_hold(wishes, directive))
      return true;
  return false;
}

bool concerns_loops(const Trial *trial) {
  FOR_EACH (loop, trial->loops)
    if (loop_holds(&loop->facts, trial->directive) ||
        loop_wishes(&loop->facts)->unrolled_by == trial->directive)
      return true;
  return false;
}

// Of the pragma's loop as the front end gave it; NULL if LLVM had removed it.
static const LoopWishes *first_wishes(const Trial *trial) {
  FOR_EACH (block, trial->report->program->graph->blocks)
    if (loop_holds(&block->loop, trial->directive))
      return block->loop.wishes;
  return NULL;
}

// The worst outcome among the copies of the pragma's loop; without a note if there is none.
static DirectiveOutcome judge_copies(const Trial *trial,
                                     DirectiveOutcome (*judge)(const Trial *, const LoopReport *)) {
  DirectiveOutcome outcome = {true, NULL};
  FOR_EACH (loop, trial->loops)
    if (outcome.is_met && loop_holds(&loop->facts, trial->directive))
      outcome = judge(trial, loop);
  return outcome;
}

static DirectiveOutcome judge_gone(const Trial *trial, const char *name) {
  const LoopWishes *wishes = first_wishes(trial);
  const Directive *cause = wishes && wishes->unrolled_by ? wishes->unrolled_by : NULL;
  if (wishes && !cause && directive_is_on(wishes->unroll) && wishes->unroll != trial->directive)
    cause = wishes->unroll;
  if (cause)
    return UNMET(trial, "%s is not met: the %s of line %u unrolls its loop fully", name,
                 cause->kind == DIRECTIVE_PIPELINE ? "PIPELINE" : "UNROLL", cause->location.line);
  return UNMET(trial, "%s has no effect: its loop was optimised away", name);
}

static bool is_as_written(const Trial *trial) { return trial->report->design->graph->is_verbatim; }

static bool keeps_branches(const Trial *trial) {
  return trial->report->settings->scheduling.scheduler == SCHEDULER_PATH_BASED;
}

static const char *why_not_unrolled(const Trial *trial, const LoopFacts *facts, bool fully) {
  if (is_as_written(trial))
    return "this target schedules the code as written";
  if (fully && !facts->trip_bound)
    return "its trip count has no known bound";
  return text_format(trial->arena, "its copies would pass the limit of %d operations",
                     MOST_NODES_BY_WISH);
}

// A loop within the pipeline that is still a loop, or NULL.
static const char *find_rolled_loop(const Trial *trial) {
  FOR_EACH_REVERSE (loop, trial->loops)
    if (loop_wishes(&loop->facts)->unrolled_by == trial->directive)
      return text_format(trial->arena, "a loop inside it cannot be unrolled, since %s",
                         why_not_unrolled(trial, &loop->facts, true));
  return NULL;
}

static const char *why_not_one_block(const Trial *trial) {
  return keeps_branches(trial)  ? "the path-based scheduler overlaps nothing"
         : is_as_written(trial) ? "this target keeps its branches as written"
                                : "its body cannot be made one block";
}

static DirectiveOutcome judge_interval(const Trial *trial, BlockId block) {
  const Schedule *schedule = trial->report->design->schedule;
  uint32_t wished = directive_interval(trial->directive), reached = block_interval(schedule, block);
  if (reached <= wished)
    return MET(trial, "pipelined at %u", reached);
  LoopReport loop = {0};
  explain_interval(trial->arena, trial->report, block, &loop);
  const char *reason = loop.limit ? text_format(trial->arena, "it is limited by %s", loop.limit)
                       : keeps_branches(trial) ? why_not_one_block(trial)
                       : trial->report->settings->scheduling.deadline
                           ? "no faster pipeline was found within --latency"
                           : "no faster schedule was found";
  return UNMET(trial, "II=%u is not met: %s; %s %u%s%s", wished, reason,
               schedule->blocks[block].interval ? "pipelined at"
                                                : "without overlap, the interval is",
               reached, loop.remedy ? "\nto lift that: " : "", loop.remedy ? loop.remedy : "");
}

static DirectiveOutcome judge_elastic_loop(const Trial *trial, const LoopReport *loop) {
  uint32_t wished = directive_interval(trial->directive);
  if (!directive_is_on(trial->directive))
    return UNMET(trial, "PIPELINE off is not met: in an elastic circuit, iterations overlap");
  if (loop->interval && loop->interval <= wished)
    return MET(trial, "at best an interval of %u", loop->interval);
  return UNMET(trial, "II=%u is not met: it is limited by %s\nto lift that: %s", wished,
               loop->limit, loop->remedy);
}

static DirectiveOutcome judge_pipelined_loop(const Trial *trial, const LoopReport *loop) {
  if (trial->report->design->circuit)
    return judge_elastic_loop(trial, loop);
  const Directive *around = loop_wishes(&loop->facts)->unrolled_by;
  if (directive_is_on(trial->directive))
    return loop->interval ? judge_interval(trial, loop->header)
                          : UNMET(trial, "PIPELINE is not met: %s; iterations do not overlap",
                                  why_not_one_block(trial));
  if (around && trial->report->design->schedule->blocks[loop->header].interval)
    return UNMET(trial, "PIPELINE off is not met: the PIPELINE of line %u overrides it",
                 around->location.line);
  return MET(trial, "iterations do not overlap");
}

static DirectiveOutcome judge_pipelined_function(const Trial *trial) {
  const Graph *graph = trial->report->design->graph;
  if (!directive_is_on(trial->directive))
    return MET(trial, "calls do not overlap");
  if (!span_contains(trial->directive->scope, graph->interface->location))
    return MET(trial, "its loops are unrolled, and it runs at its caller's pace");
  if (trial->report->design->circuit)
    return UNMET(trial, "PIPELINE is not met: an elastic circuit runs one call at a time");
  if (graph->blocks.count > 1 || !block_interval(trial->report->design->schedule, ENTRY_BLOCK))
    return UNMET(trial, "PIPELINE is not met: %s; calls do not overlap", why_not_one_block(trial));
  if (!interface_lets_calls_overlap(graph->interface))
    return UNMET(trial, "PIPELINE is not met: an array argument serves one call at a time; loops "
                        "are unrolled, but calls do not overlap");
  return judge_interval(trial, ENTRY_BLOCK);
}

DirectiveOutcome judge_pipeline(const Trial *trial) {
  const char *rolled = find_rolled_loop(trial);
  if (rolled)
    return UNMET(trial, "PIPELINE is not met: %s; the inner loop is scheduled by itself", rolled);
  if (!trial->directive->loop.file)
    return judge_pipelined_function(trial);
  DirectiveOutcome outcome = judge_copies(trial, judge_pipelined_loop);
  return outcome.note ? outcome : judge_gone(trial, "PIPELINE");
}

static uint32_t wished_factor(const Trial *trial) {
  return directive_is_on(trial->directive)
             ? directive_number(trial->directive, KEY_FACTOR, UNROLL_FULLY)
             : 1;
}

static DirectiveOutcome judge_unrolled_loop(const Trial *trial, const LoopReport *loop) {
  const LoopWishes *wishes = loop_wishes(&loop->facts);
  uint32_t factor = wished_factor(trial);
  if (factor == 1)
    return MET(trial, "not unrolled");
  if (loop->facts.copies && loop->facts.copies % factor == 0) // flattening multiplies them
    return MET(trial, "unrolled by %u%s", factor,
               directive_has(trial->directive, KEY_SKIP_EXIT_CHECK) && !loop->facts.trip_count
                   ? ", with exit checks, which keep any trip count right"
                   : "");
  bool fully = factor == UNROLL_FULLY || wishes->unrolled_by;
  return UNMET(trial, "UNROLL is not met: %s; it stays a loop%s",
               why_not_unrolled(trial, &loop->facts, fully),
               fully && !is_as_written(trial) ? "\ngive a factor" : "");
}

DirectiveOutcome judge_unroll(const Trial *trial) {
  DirectiveOutcome outcome = judge_copies(trial, judge_unrolled_loop);
  if (outcome.note)
    return outcome;
  return first_wishes(trial) && wished_factor(trial) > 1 ? MET(trial, "unrolled fully")
                                                         : judge_gone(trial, "UNROLL");
}

static DirectiveOutcome judge_flattened_loop(const Trial *trial, const LoopReport *loop) {
  if (loop->facts.levels)
    return directive_is_on(trial->directive)
               ? MET(trial, "%u loops are one", loop->facts.levels + 1)
               : UNMET(trial, "LOOP_FLATTEN off is not met: another one asks for the opposite");
  if (!directive_is_on(trial->directive))
    return MET(trial, "not flattened");
  return UNMET(trial, "LOOP_FLATTEN is not met: %s; the loops stay apart",
               is_as_written(trial) || keeps_branches(trial)
                   ? "this target or scheduler flattens nothing"
                   : "it needs an outer loop that allows it, with one inner loop of one block");
}

DirectiveOutcome judge_flatten(const Trial *trial) {
  DirectiveOutcome outcome = judge_copies(trial, judge_flattened_loop);
  if (outcome.note)
    return outcome;
  return first_wishes(trial) && !directive_is_on(trial->directive)
             ? MET(trial, "its loop is unrolled")
             : judge_gone(trial, "LOOP_FLATTEN");
}

static DirectiveOutcome judge_counted_loop(const Trial *trial, const LoopReport *loop) {
  const LoopFacts *facts = &loop->facts;
  if (!facts->trip_count)
    return MET(trial, "taken as an estimate");
  if (!facts->levels && !facts->copies && !facts->wishes->merged &&
      (facts->trip_count < directive_number(trial->directive, KEY_MINIMUM, 0) ||
       facts->trip_count > directive_number(trial->directive, KEY_MAXIMUM, UINT32_MAX) + 1ULL))
    return UNMET(trial, "LOOP_TRIPCOUNT is ignored: the loop always runs %" PRIu64 " times",
                 facts->trip_count);
  return MET(trial, "not needed, since the trip count is known");
}

DirectiveOutcome judge_trip_count(const Trial *trial) {
  const Directive *directive = trial->directive;
  if (directive_number(directive, KEY_MINIMUM, 0) >
      directive_number(directive, KEY_MAXIMUM, UINT32_MAX))
    return UNMET(trial, "LOOP_TRIPCOUNT has a min above its max; min is taken for both");
  DirectiveOutcome outcome = judge_copies(trial, judge_counted_loop);
  if (outcome.note)
    return outcome;
  return first_wishes(trial) ? MET(trial, "not needed, since its loop is unrolled")
                             : judge_gone(trial, "LOOP_TRIPCOUNT");
}

static bool uses_promise(const Trial *trial, BlockId block) {
  const Graph *graph = trial->report->design->graph;
  FOR_EACH (node, graph_block(graph, block)->nodes)
    if (node_is_access(graph, *node) && access_has_promise(graph, *node, trial->directive))
      return true;
  return false;
}

DirectiveOutcome judge_dependence(const Trial *trial) {
  const Directive *directive = trial->directive;
  if (!directive_has(directive, KEY_DEPENDENT) && !directive_has(directive, KEY_DISTANCE))
    return UNMET(trial, "DEPENDENCE has no effect: it says neither false nor a distance");
  const LoopReport *found = NULL;
  FOR_EACH (loop, trial->loops) {
    if (!loop_holds(&loop->facts, directive))
      continue;
    if (uses_promise(trial, loop->header))
      return MET(trial, "taken at its word");
    found = loop;
  }
  if (!found && directive->loop.file)
    return judge_gone(trial, "DEPENDENCE");
  return UNMET(trial, "DEPENDENCE has no effect: %s; accesses keep the order that weft finds",
               found && found->facts.levels ? "its loop is flattened with another"
               : found && found->facts.copies && directive_says(directive, KEY_TYPE, "intra")
                   ? "unrolling has put several iterations into one"
                   : text_format(trial->arena, "no innermost loop of its own accesses a RAM '%s'",
                                 directive->variable.name));
}
