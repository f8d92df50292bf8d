// Takes the figures of a row from a design.
#include "report/comparison.h"

#include "flow/budget.h"
#include "flow/constraints.h"
#include "report/facts.h"
#include "report/pragmas.h"

static void count_datapath(Arena *arena, const Netlist *netlist, ComparisonRow *row) {
  const bool *is_live = netlist_find_live_nodes(arena, netlist);
  FOR_EACH (signal, netlist->signals)
    if (is_live[signal->node] && signal->part != PART_CONTROLLER) {
      row->registers += signal->kind == SIGNAL_REGISTER;
      row->multiplexer_inputs += signal->assignments.count > 1 ? signal->assignments.count : 0;
    }
}

static const char *find_remark(Arena *arena, const Report *report) {
  if (design_overrun(report->design, report->settings))
    return "misses --latency";
  if (budget_excess(report->design->cost.area, budget_limits(report->settings)) > 0)
    return report->settings->has_budget ? "exceeds --budget" : "exceeds --device";
  return design_find_breach(arena, report->design, report->settings) ? "exceeds --units" : NULL;
}

static void derive_area_and_time(ComparisonRow *row, const Library *weights) {
  double cycles = isnan(row->likely_cycles) ? row->least_cycles : row->likely_cycles;
  row->time = cycles * fmax(row->clock, row->period);
  row->area = weights ? round(library_weigh(weights, row->resources)) : NAN;
}

void comparison_row_estimate(ComparisonRow *row, const Library *weights) {
  derive_area_and_time(row, weights);
  row->estimated_area = row->area;
  row->estimated_time = row->time;
}

void comparison_row_measure(ComparisonRow *row, const Library *weights, Area used, double period) {
  row->is_measured = true;
  row->resources = used;
  row->period = isnan(period) ? row->period : period;
  derive_area_and_time(row, weights);
}

static void take_latency(Arena *arena, const Report *report, ComparisonRow *row) {
  Latency latency = report->design->latency;
  if (latency.minimum == UNKNOWN_CYCLES)
    return;
  row->least_cycles = (double)latency.minimum;
  row->most_cycles = latency.maximum == UNKNOWN_CYCLES ? NAN : (double)latency.maximum;
  Latency hinted;
  double likely = report_hinted_latency(arena, report, &hinted) ? hinted.likely : latency.likely;
  row->likely_cycles = fmax(fmin(round(likely), row->most_cycles), row->least_cycles);
}

static void take_units(Arena *arena, const Report *report, ComparisonRow *row) {
  uint32_t counts[UNIT_CLASS_COUNT] = {0};
  report_count_units(report, counts);
  for (UnitClass kind = UNIT_NONE; kind < UNIT_CLASS_COUNT; kind++)
    row->units[kind] = counts[kind];
  row->registers = row->multiplexer_inputs = 0;
  count_datapath(arena, report->design->netlist, row);
}

ComparisonRow comparison_row(const Report *report) {
  Arena *arena = arena_create();
  const Design *design = report->design;
  const Library *library = report->settings->library;
  ComparisonRow row = comparison_blank_row();
  row.top = report->program->graph->interface->module;
  row.target = library->name;
  row.remark = find_remark(arena, report);
  row.clock = report->settings->clock / 1000.0;
  row.period = report_shortest_period(report);
  DesignParts parts = design_parts(design);
  FOR_EACH (part, parts)
    for (BlockId block = 0; block < part->graph->blocks.count; block++)
      row.steps = fmax(row.steps, part->schedule->blocks[block].length);
  row.states = report_count_states(report);
  take_latency(arena, report, &row);
  take_units(arena, report, &row);
  Area area = design->cost.area;
  row.resources = (Area){round(area.lut), round(area.ff), round(area.dsp), round(area.bram)};
  comparison_row_estimate(&row, library);
  const Measurement *measured = report->measurement;
  if (measured) {
    comparison_row_measure(&row, library, measured->area,
                           measured->excess ? NAN : measured->period / 1000.0);
    row.remark = measured->excess ? "does not fit" : row.remark;
  }
  arena_destroy(arena);
  return row;
}

void comparison_print(Arena *arena, FILE *stream, const Comparison *comparison,
                      ComparisonForm form) {
  static void (*const printers[])(Arena *, FILE *,
                                  const Comparison *) = {[FORM_TABLE] = comparison_print_table,
                                                         [FORM_CSV] = comparison_print_csv,
                                                         [FORM_JSON] = comparison_print_json,
                                                         [FORM_CHART] = comparison_print_chart};
  printers[form](arena, stream, comparison);
}
