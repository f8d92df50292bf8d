#include "cli/compare.h"

#include "flow/constraints.h"
#include "report/comparison.h"
#include "report/facts.h"
#include "support/number.h"
#include "support/text.h"

// Half of what the ASAP schedule starts in one step: tight enough for the order to matter.
static void choose_limits(Arena *arena, const Program *program, Settings *settings) {
  Settings unlimited = *settings;
  unlimited.scheduling.scheduler = SCHEDULER_ASAP;
  Design design = synthesize(arena, program->graph, &unlimited);
  Report report = {program, &unlimited, &design, NULL};
  FOR_EACH (block, design.graph->blocks) {
    Map starts = {0};
    FOR_EACH (node, block->nodes) {
      UnitClass kind = report_class(&report, *node);
      uint32_t count =
          ++*map_slot(arena, &starts, pair_key(kind, design.schedule->nodes[*node].start));
      if (kind != UNIT_NONE)
        settings->unit_limits[kind] = MAX(settings->unit_limits[kind], (count + 1) / 2);
    }
  }
  design_destroy(&design);
}

static void print_heading(Arena *arena, const Program *program, const Settings *settings,
                          bool has_chosen) {
  printf("%s for %s at %g ns", program->graph->interface->name, settings->library->name,
         settings->clock / 1000.0);
  if (settings->scheduling.deadline)
    printf(", --latency %u", settings->scheduling.deadline);
  if (settings_limit_units(settings))
    printf(", --units %s%s", unit_limits_text(arena, settings->unit_limits),
           has_chosen ? " (chosen, as no constraint was given)" : "");
  printf("\n");
}

void compare_schedulers(Arena *arena, const Source *source, const Program *program,
                        Settings settings) {
  bool chooses = !settings.scheduling.deadline && !settings_limit_units(&settings);
  if (chooses)
    choose_limits(arena, program, &settings);
  Comparison rows = {0};
  const char *nearest_breach = NULL;
  uint32_t least_overrun = UINT32_MAX;
  for (SchedulerKind kind = 0; kind < SCHEDULER_COUNT; kind++) {
    if (!scheduler_table[kind].solve)
      continue;
    settings.scheduling.scheduler = kind;
    Design design = synthesize(arena, program->graph, &settings);
    PUSH(arena, &rows, comparison_row(&(Report){program, &settings, &design, NULL}));
    if (!scheduler_table[kind].ignores_units &&
        design_overrun(&design, &settings) < least_overrun) {
      least_overrun = design_overrun(&design, &settings);
      nearest_breach = design_find_breach(arena, &design, &settings);
    }
    design_destroy(&design);
  }
  if (nearest_breach)
    fail_at((Location){.file = source->files.items[0]}, "%s", nearest_breach);
  print_heading(arena, program, &settings, chooses);
  comparison_print(stdout, rows);
}
