#include "support/vector.h"

#include "support/diagnostic.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
  uint32_t old = *capacity;
  ASSERT(old < UINT32_MAX / 2);
  *capacity = old ? 2 * old : 4;
  void *grown = arena_allocate(arena, *capacity, item_size);
  return old ? memcpy(grown, items, old * item_size) : grown;
}
