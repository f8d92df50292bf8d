// The few lines that a build prints.
#include "report/circuit.h"
#include "report/dynamic.h"
#include "report/facts.h"
#include "report/loops.h"
#include "report/measurement.h"
#include "report/network.h"
#include "report/paths.h"
#include "report/pragmas.h"
#include "report/recurrence.h"
#include "report/sharing.h"
#include "report/systolic.h"
#include "report/tasks.h"
#include "support/text.h"

#include <inttypes.h>

static void print_latency(FILE *stream, const Design *design) {
  Latency latency = design->latency;
  fprintf(stream, "  latency  ");
  if (latency.minimum == UNKNOWN_CYCLES)
    fprintf(stream, "no call ends\n");
  else if (latency.minimum == latency.maximum)
    fprintf(stream, "%" PRIu64 " cycle%s\n", latency.minimum, latency.minimum == 1 ? "" : "s");
  else if (latency.maximum == UNKNOWN_CYCLES && design->circuit)
    fprintf(stream,
            "%" PRIu64 " or more cycles; about %.0f, with guesses for what the data decides\n",
            latency.minimum, latency.likely);
  else if (latency.maximum == UNKNOWN_CYCLES)
    fprintf(stream, "%" PRIu64 " or more cycles, as the data decides\n", latency.minimum);
  else
    fprintf(stream, "%" PRIu64 " to %" PRIu64 " cycles\n", latency.minimum, latency.maximum);
  if (latency.expected > 0 && latency.minimum != latency.maximum)
    fprintf(stream, "           %.1f cycles expected\n", latency.expected);
}

static void print_hinted_latency(Arena *arena, FILE *stream, const Report *report) {
  Latency hinted;
  if (report_hinted_latency(arena, report, &hinted) && hinted.maximum != UNKNOWN_CYCLES)
    fprintf(stream, "           %" PRIu64 " to %" PRIu64 " cycles by LOOP_TRIPCOUNT\n",
            hinted.minimum, hinted.maximum);
}

static void print_distribution(FILE *stream, const Report *report, const DistributionGraph *graph) {
  enum { MOST_STEPS = 12 };
  fprintf(stream, "  demand   %s by step:", report_resource_name(report, graph->resource));
  for (uint32_t step = 0; step < graph->length && step < MOST_STEPS; step++)
    fprintf(stream, "%s %.3g", step ? "," : "", graph->units[step]);
  fprintf(stream, "%s\n", graph->length > MOST_STEPS ? ", and more in the JSON report" : "");
}

static void print_scheduling(FILE *stream, const Report *report) {
  const Scheduling *scheduling = &report->settings->scheduling;
  if (!scheduler_is_named(scheduling) && !scheduling->deadline &&
      !settings_limit_units(report->settings))
    return;
  Verdict verdict = report_verdict(report);
  fprintf(stream, "  schedule %s", scheduler_table[scheduling->scheduler].name);
  if (verdict.is_proven)
    fprintf(stream,
            !report_has_one_block(report) ? ", each block proven optimal" : ", proven optimal");
  else if (verdict.bound > 0)
    fprintf(stream,
            scheduling->deadline ? ", not proven optimal; units cost at least %g"
                                 : ", not proven optimal; at least %g steps",
            verdict.bound);
  else if (scheduling->scheduler == SCHEDULER_EXACT)
    fprintf(stream, ", not proven optimal; the JSON report has each block's bound");
  fprintf(stream, "\n");
  if (report_has_one_block(report))
    FOR_EACH (graph, report->design->schedule->blocks->outcome.distributions)
      print_distribution(stream, report, graph);
}

static void print_hardware(Arena *arena, FILE *stream, const Report *report) {
  Area area = report->design->cost.area;
  fprintf(stream, "  area     about %.0f LUTs, %.0f flip-flops, %.0f DSP blocks, %.0f block RAMs\n",
          area.lut, area.ff, area.dsp, area.bram);
  if (!report->settings->library->is_stepwise)
    fprintf(stream, "  clock    estimated to allow %.1f ns\n", report_shortest_period(report));
  UnitCounts counts = report_list_units(arena, report);
  StringVector units = {0};
  FOR_EACH (kind, counts)
    if (kind->count)
      PUSH(arena, &units, text_format(arena, "%u %s", kind->count, kind->name));
  if (units.count)
    fprintf(stream, "  units    %s\n", text_join(arena, units, ", "));
}

static void print_sharing(FILE *stream, SharingDecisions decisions) {
  FOR_EACH (decision, decisions)
    if (decision->units < decision->operations)
      fprintf(stream, "  shared   %u operations on %u %s: %s\n", decision->operations,
              decision->units, decision->name, decision->reason);
}

static void print_recurrence(Arena *arena, FILE *stream, const Report *report) {
  enum { MOST_NAMES = 12 };
  RecurrenceReport recurrence = report_recurrence(arena, report);
  if (recurrence.critical_cycle.count || report->design->schedule->blocks[ENTRY_BLOCK].interval)
    fprintf(stream, "  interval a call every %u cycle%s\n", recurrence.interval,
            recurrence.interval == 1 ? "" : "s");
  if (recurrence.critical_cycle.count > MOST_NAMES) {
    recurrence.critical_cycle.count = MOST_NAMES;
    LAST(recurrence.critical_cycle) = "...";
  }
  if (recurrence.critical_cycle.count)
    fprintf(stream, "  bound    %.3g steps an iteration, on the cycle %s\n",
            recurrence.iteration_bound, text_join(arena, recurrence.critical_cycle, " -> "));
}

static void print_loop(FILE *stream, const LoopReport *loop, const char *task, bool is_elastic) {
  fprintf(stream, "  loop     line %u", loop->location.line);
  if (loop->is_labelled)
    fprintf(stream, " (%s)", loop->name);
  if (task)
    fprintf(stream, " in %s", task);
  fputs(": ", stream);
  if (loop->facts.trip_count)
    fprintf(stream, "%" PRIu64 " iterations, ", loop->facts.trip_count);
  if (loop->facts.levels)
    fprintf(stream, "%u loops flattened, ", loop->facts.levels + 1);
  if (is_elastic && loop->interval)
    fprintf(stream, "interval %u at best, depth %u", loop->interval, loop->depth);
  else if (is_elastic)
    fprintf(stream, "at the pace of %s", loop->limit);
  else if (loop->is_pipelined)
    fprintf(stream, "interval %u, depth %u", loop->interval, loop->depth);
  else if (loop->interval)
    fprintf(stream, "%u cycles each", loop->interval);
  else
    fprintf(stream, "not pipelined");
  if (loop->limit && loop->interval)
    fprintf(stream, "; limited by %s\n           to lift that: %s", loop->limit, loop->remedy);
  fputc('\n', stream);
}

static void print_loops(Arena *arena, FILE *stream, const Report *report) {
  enum { MOST_LOOPS = 12 };
  uint32_t count = 0;
  for (uint32_t index = 0; index < report_count_parts(report); index++) {
    Report part = report_of_part(report, index);
    LoopReports loops = report_loops(arena, &part);
    FOR_EACH (loop, loops)
      if (count++ < MOST_LOOPS)
        print_loop(stream, loop, report_task_name(report, index), report->design->circuit);
  }
  if (count > MOST_LOOPS)
    fprintf(stream, "  loop     and %u more, in the JSON report\n", count - MOST_LOOPS);
}

void report_print_summary(FILE *stream, const Report *report) {
  Arena *arena = arena_create();
  fprintf(stream, "%s for %s at %g ns\n", report->design->graph->interface->name,
          report->settings->library->name, report->settings->clock / 1000.0);
  print_latency(stream, report->design);
  print_hinted_latency(arena, stream, report);
  if (report->design->circuit)
    print_circuit(stream, report->design->circuit);
  else
    print_scheduling(stream, report);
  if (!report->design->tasks)
    print_paths(arena, stream, report);
  print_hardware(arena, stream, report);
  if (report->design->tasks) {
    print_tasks(stream, report);
  } else if (!report->design->circuit) {
    print_sharing(stream, report_sharing(arena, report));
    print_recurrence(arena, stream, report);
  }
  if (report->program->dynamic)
    dynamic_print_summary(stream, report->program->dynamic);
  print_loops(arena, stream, report);
  print_pragmas(arena, stream, report);
  if (report->program->network)
    network_print_summary(stream, report->program->network);
  if (report->program->systolic)
    systolic_print_analysis(stream, arena, report->program->systolic);
  StringVector statics = report_static_arrays(arena, report);
  if (statics.count)
    fprintf(stream, "  note     set at configuration, not by reset: %s\n",
            text_join(arena, statics, ", "));
  FOR_EACH (note, report->program->notes)
    fprintf(stream, "  note     %s\n", *note);
  if (report->measurement)
    print_measurement(arena, stream, report);
  arena_destroy(arena);
}
