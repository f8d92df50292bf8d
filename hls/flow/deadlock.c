#include "flow/deadlock.h"

#include "support/text.h"

#include <inttypes.h>

enum { MOST_LINES = 16 };

static const char *task_name(const TaskDesign *design, uint32_t task) {
  return task == NO_TASK ? "no task" : design->system->tasks.items[task].name;
}

static const char *describe_wait(Arena *arena, const TaskDesign *design, const TaskWait *wait,
                                 const bool *is_waiting) {
  const Task *task = &design->system->tasks.items[wait->task];
  const char *queue = design->system->links.items[wait->link].name;
  Location place = wait->location.line ? wait->location : task->location;
  LinkEnds ends = design->ends[wait->link];
  uint32_t other = wait->is_for_room ? ends.reader : ends.writer;
  return text_format(arena, "%s%s waits for %s%s to %s '%s', which is %s", task->name,
                     place.line ? text_format(arena, " (%s:%u)", place.file, place.line) : "",
                     task_name(design, other),
                     other == NO_TASK || is_waiting[other] ? "" : ", which has finished,",
                     wait->is_for_room ? "read" : "write", queue,
                     wait->is_for_room ? "full" : "empty");
}

// A full queue whose reader waits only for room is held up by another, and is not at fault.
static const char *advise(Arena *arena, const TaskDesign *design, const bool *waits,
                          const bool *lacks_word, const bool *is_waiting) {
  StringVector at_fault = {0}, full = {0};
  bool *is_listed = NEW_ARRAY(arena, bool, design->system->links.count);
  FOR_EACH (wait, design->joined.waits) {
    if (!*waits++ || !wait->is_for_room || is_listed[wait->link])
      continue;
    is_listed[wait->link] = true;
    uint32_t reader = design->ends[wait->link].reader;
    StringVector *list =
        reader == NO_TASK || lacks_word[reader] || !is_waiting[reader] ? &at_fault : &full;
    if (list->count < MOST_LINES)
      PUSH(arena, list,
           text_format(arena, "'%s' above %" PRIu64, design->system->links.items[wait->link].name,
                       design->depths[wait->link]));
  }
  if (!at_fault.count && !full.count)
    return "no depth would help: each waits for a word that comes later or never";
  return text_format(arena, "raise the depth of %s",
                     text_join(arena, at_fault.count ? at_fault : full, ", or of "));
}

const char *deadlock_text(Arena *arena, const TaskDesign *design, const bool *waits,
                          const char *separator) {
  bool *is_waiting = NEW_ARRAY(arena, bool, design->system->tasks.count);
  bool *lacks_word = NEW_ARRAY(arena, bool, design->system->tasks.count);
  const TaskWait *all = design->joined.waits.items;
  uint32_t count = design->joined.waits.count, listed = 0;
  for (uint32_t index = 0; index < count; index++) {
    is_waiting[all[index].task] |= waits[index];
    lacks_word[all[index].task] |= waits[index] && !all[index].is_for_room;
  }
  StringVector lines = {0};
  for (uint32_t index = 0; index < count; index++)
    if (waits[index] && listed++ < MOST_LINES)
      PUSH(arena, &lines, describe_wait(arena, design, &all[index], is_waiting));
  if (listed > MOST_LINES)
    PUSH(arena, &lines, text_format(arena, "and %u more", listed - MOST_LINES));
  return text_format(arena, "%s\n%s", text_join(arena, lines, separator),
                     advise(arena, design, waits, lacks_word, is_waiting));
}

const bool *read_waits(Arena *arena, const TaskDesign *design, const NetlistInterpreter *state) {
  bool *waits = NEW_ARRAY(arena, bool, design->joined.waits.count);
  for (uint32_t index = 0; index < design->joined.waits.count; index++)
    waits[index] = *netlist_interpreter_value(state, design->joined.waits.items[index].waits);
  return waits;
}

const char *describe_deadlock(Arena *arena, const void *context, const NetlistInterpreter *state) {
  return text_format(arena, DEADLOCK "\n  %s",
                     deadlock_text(arena, context, read_waits(arena, context, state), "\n  "));
}
