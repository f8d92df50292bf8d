#include "flow/constraints.h"

#include "flow/budget.h"
#include "flow/tasks.h"
#include "flow/units.h"
#include "support/number.h"
#include "support/text.h"

uint32_t design_overrun(const Design *design, const Settings *settings) {
  uint32_t deadline = settings->scheduling.deadline;
  return deadline ? MAX(design->longest_block, deadline) - deadline : 0;
}

const char *unit_limits_text(Arena *arena, const uint32_t limits[UNIT_CLASS_COUNT]) {
  StringVector pairs = {0};
  for (UnitClass kind = UNIT_NONE + 1; kind < UNIT_CLASS_COUNT; kind++)
    if (limits[kind])
      PUSH(arena, &pairs, text_format(arena, "%s=%u", unit_class_names[kind], limits[kind]));
  return text_join(arena, pairs, ",");
}

// The limits that the design keeps to. Tasks share no units, so theirs add up.
static Settings nearest_units(const Design *design, const Settings *settings) {
  Settings nearest = *settings;
  uint32_t counts[UNIT_CLASS_COUNT] = {0};
  if (!design->schedule)
    design_count_units(design, settings->library, counts);
  else
    FOR_EACH (pool, design->schedule->allocation.resources)
      counts[pool->unit_class] = MAX(counts[pool->unit_class], pool->limit);
  for (UnitClass kind = UNIT_NONE; kind < UNIT_CLASS_COUNT; kind++)
    if (nearest.unit_limits[kind])
      nearest.unit_limits[kind] = MAX(nearest.unit_limits[kind], counts[kind]);
  return nearest;
}

static uint32_t excess_units(const Design *design, const Settings *settings) {
  Settings nearest = nearest_units(design, settings);
  uint32_t excess = 0;
  for (UnitClass kind = UNIT_NONE; kind < UNIT_CLASS_COUNT; kind++)
    excess += nearest.unit_limits[kind] - settings->unit_limits[kind];
  return excess;
}

static const char *find_unit_breach(Arena *arena, const Design *design, const Settings *settings) {
  if (!excess_units(design, settings))
    return NULL;
  Settings nearest = nearest_units(design, settings);
  const char *limits = unit_limits_text(arena, nearest.unit_limits);
  const SchedulerRow *scheduler = &scheduler_table[settings->scheduling.scheduler];
  if (design->circuit)
    return text_format(arena,
                       "an elastic circuit shares no units, and needs more than --units allows\n"
                       "the nearest that can be met is --units %s; --style static keeps to any",
                       limits);
  if (design->tasks && !scheduler->ignores_units)
    return text_format(arena,
                       "tasks share no units, and together need more than --units allows\n"
                       "the nearest that can be met is --units %s",
                       limits);
  return text_format(arena,
                     "the %s schedule needs more units than --units allows\n"
                     "the nearest that can be met is --units %s; --scheduler list keeps to any",
                     scheduler->name, limits);
}

double goal_weight(Goal goal) {
  return (const double[]){[GOAL_BALANCED] = 1.25, [GOAL_SPEED] = 16, [GOAL_AREA] = 0.25}[goal];
}

double design_badness(const Design *design, const Settings *settings) {
  enum { SLOW_CLOCK = 20, CROWDED = 1000, BREACHED = 100 * CROWDED };
  double weight = goal_weight(settings->goal);
  const TaskDesign *tasks = design->tasks;
  Area area = design->cost.area;
  double cycles = tasks && tasks->window > 1 ? tasks->interval : design->latency.likely;
  if (design->schedule && design->graph->interface->call_interval &&
      design->schedule->blocks->interval)
    cycles = design->schedule->blocks->interval;
  double lateness =
      (double)design->cost.longest_path / library_logic_budget(settings->library, settings->clock);
  double breaches = budget_excess(area, budget_limits(settings)) +
                    design_overrun(design, settings) + excess_units(design, settings) +
                    (tasks && tasks->deadlock ? CROWDED : 0);
  return (weight * log(cycles)) + log(library_weigh(settings->library, area) + 1) +
         ((SLOW_CLOCK + weight) * log(fmax(lateness, 1))) +
         (CROWDED * budget_excess(area, budget_room(settings))) +
         (breaches > 0 ? BREACHED * (1 + breaches) : 0);
}

const char *design_find_breach(Arena *arena, const Design *design, const Settings *settings) {
  const char *excess = budget_find_breach(arena, settings, design->cost.area);
  if (excess)
    return excess;
  uint32_t overrun = design_overrun(design, settings), deadline = settings->scheduling.deadline;
  if (!overrun)
    return find_unit_breach(arena, design, settings);
  return text_format(arena,
                     "the %s scheduler cannot finish each block within %u step%s%s\n"
                     "the nearest that can be met is --latency %u",
                     scheduler_table[settings->scheduling.scheduler].name, deadline,
                     deadline == 1 ? "" : "s",
                     settings_limit_units(settings) ? " on these units" : "", deadline + overrun);
}
