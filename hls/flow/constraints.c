#include "flow/constraints.h"

#include "support/number.h"
#include "support/text.h"

uint32_t design_overrun(const Design *design, const Settings *settings) {
  uint32_t deadline = settings->scheduling.deadline, longest = deadline;
  for (BlockId block = 0; deadline && block < design->graph->blocks.count; block++)
    longest = MAX(longest, design->schedule->blocks[block].length);
  return longest - deadline;
}

static const char *find_unit_breach(Arena *arena, const Design *design, const Settings *settings) {
  StringVector needs = {0};
  bool is_exceeded = false;
  FOR_EACH (pool, design->schedule->allocation.resources) {
    uint32_t limit = settings->unit_limits[pool->unit_class];
    if (limit)
      PUSH(arena, &needs,
           text_format(arena, "%s=%u", unit_class_names[pool->unit_class], pool->limit));
    is_exceeded |= limit && pool->limit > limit;
  }
  if (!is_exceeded)
    return NULL;
  return text_format(arena,
                     "the %s schedule needs more units than --units allows\n"
                     "the nearest that can be met is --units %s; --scheduler list keeps to any",
                     scheduler_table[settings->scheduling.scheduler].name,
                     text_join(arena, needs, ","));
}

const char *design_find_breach(Arena *arena, const Design *design, const Settings *settings) {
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
