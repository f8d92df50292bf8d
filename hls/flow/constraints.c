#include "flow/constraints.h"

#include "flow/budget.h"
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

static const char *find_unit_breach(Arena *arena, const Design *design, const Settings *settings) {
  Settings nearest = *settings;
  bool is_exceeded = false;
  DesignParts parts = design_parts(design);
  FOR_EACH (part, parts)
    FOR_EACH (pool, part->schedule->allocation.resources) {
      uint32_t *limit = &nearest.unit_limits[pool->unit_class];
      if (*limit && pool->limit > *limit) {
        *limit = pool->limit;
        is_exceeded = true;
      }
    }
  if (!is_exceeded)
    return NULL;
  return text_format(arena,
                     "the %s schedule needs more units than --units allows\n"
                     "the nearest that can be met is --units %s; --scheduler list keeps to any",
                     scheduler_table[settings->scheduling.scheduler].name,
                     unit_limits_text(arena, nearest.unit_limits));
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
