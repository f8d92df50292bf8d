// Takes the figures of a row from a design.
#include "report/comparison.h"

#include "flow/constraints.h"
#include "report/facts.h"
#include "support/number.h"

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
  if (design_find_breach(arena, report->design, report->settings))
    return "exceeds --units";
  return report_verdict(report).is_proven ? "proven optimal" : NULL;
}

ComparisonRow comparison_row(const Report *report) {
  Arena *arena = arena_create();
  const Design *design = report->design;
  ComparisonRow row = {.name = scheduler_table[report->settings->scheduling.scheduler].name,
                       .least_cycles = design->latency.minimum,
                       .most_cycles = design->latency.maximum,
                       .area = library_weigh(report->settings->library, design->cost.area),
                       .remark = find_remark(arena, report)};
  for (BlockId block = 0; block < design->graph->blocks.count; block++)
    row.steps = MAX(row.steps, design->schedule->blocks[block].length);
  row.states = report_count_states(report);
  report_count_units(report, row.units);
  count_datapath(arena, design->netlist, &row);
  arena_destroy(arena);
  return row;
}
