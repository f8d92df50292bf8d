// Sets of indices that can be joined. Each index holds another of its set, and the least holds
// itself.
#pragma once

#include "support/arena.h"

#include <stdint.h>

static inline uint32_t *disjoint_sets(Arena *arena, uint32_t count) {
  uint32_t *sets = NEW_ARRAY(arena, uint32_t, count);
  for (uint32_t index = 0; index < count; index++)
    sets[index] = index;
  return sets;
}

// The least index of the set.
static inline uint32_t disjoint_find(uint32_t *sets, uint32_t index) {
  while (sets[index] != index) {
    sets[index] = sets[sets[index]];
    index = sets[index];
  }
  return index;
}

static inline void disjoint_join(uint32_t *sets, uint32_t first, uint32_t second) {
  first = disjoint_find(sets, first);
  second = disjoint_find(sets, second);
  sets[first < second ? second : first] = first < second ? first : second;
}
