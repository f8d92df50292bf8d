// Numbered tasks, of which only those are due whose inputs have changed. Most of a large design is
// idle in any one cycle, so this is what makes interpreting it affordable.
#pragma once

#include "ir/graph.h"

typedef struct {
  IndexVector *readers; // the tasks that read each node
  uint64_t *due;        // a bit for each task
} Agenda;

static inline Agenda agenda_create(Arena *arena, uint32_t node_count, uint32_t task_count) {
  return (Agenda){NEW_ARRAY(arena, IndexVector, node_count),
                  NEW_ARRAY(arena, uint64_t, words_for_width(task_count))};
}

static inline void agenda_add(const Agenda *agenda, uint32_t task) {
  agenda->due[task / 64] |= UINT64_C(1) << task % 64;
}

static inline void agenda_wake_readers(const Agenda *agenda, NodeId changed) {
  FOR_EACH (task, agenda->readers[changed])
    agenda_add(agenda, *task);
}

// Takes the first task that is due from `from` on. Returns `end` if there is none before that.
static inline uint32_t agenda_take(const Agenda *agenda, uint32_t from, uint32_t end) {
  for (; from < end; from = (from | 63) + 1) {
    uint64_t bits = agenda->due[from / 64] >> from % 64;
    if (!bits)
      continue;
    uint32_t task = from + (uint32_t)__builtin_ctzll(bits);
    if (task >= end)
      break;
    agenda->due[task / 64] &= ~(UINT64_C(1) << task % 64);
    return task;
  }
  return end;
}
