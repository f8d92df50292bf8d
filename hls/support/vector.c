#include "support/vector.h"

#include "support/diagnostic.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, uint64_t wanted,
                  size_t item_size) {
  uint32_t old = *capacity;
  if (wanted <= old)
    return items;
  // Every move leaves the old items behind, while pages that are never touched cost nothing.
  enum { LARGE = 16 << 20 };
  wanted *= old * item_size >= LARGE ? 2 : 1;
  ASSERT(wanted <= UINT32_MAX);
  *capacity = (uint32_t)wanted;
  void *grown = arena_allocate(arena, *capacity, item_size);
  return old ? memcpy(grown, items, old * item_size) : grown;
}
