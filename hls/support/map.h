// Hash maps to 32-bit values, in an arena. A zeroed map is empty, and an absent key reads as zero.
// There is no way to walk a map, so that no output can depend on hash order.
#pragma once

#include "support/arena.h"

#include <stdint.h>

typedef struct {
  struct MapEntry *entries;
  uint32_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint64_t key);
// The key's value, made if absent. It stays in place until the next key is added.
uint32_t *map_slot(Arena *arena, Map *map, uint64_t key);

static inline uint64_t pair_key(uint32_t first, uint32_t second) {
  return (uint64_t)first << 32 | second;
}

// The same with strings as keys, which must outlive the map.
typedef struct {
  Map map;
} StringMap;

uint32_t string_map_get(const StringMap *map, const char *key);
uint32_t *string_map_slot(Arena *arena, StringMap *map, const char *key);
