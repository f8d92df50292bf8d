#include "support/map.h"

#include "support/number.h"

#include <string.h>

// For a string, `key` is its hash.
typedef struct MapEntry {
  uint64_t key;
  const char *string;
  uint32_t value;
  bool is_used;
} MapEntry;

static MapEntry *find(const Map *map, uint64_t key, const char *string) {
  for (uint64_t index = hash_combine(key >> 32, key);; index++) {
    MapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->is_used || (entry->key == key && (!string || !strcmp(entry->string, string))))
      return entry;
  }
}

static void grow(Arena *arena, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
  for (uint32_t index = 0; index < old.capacity; index++)
    if (old.entries[index].is_used)
      *find(map, old.entries[index].key, old.entries[index].string) = old.entries[index];
}

static uint32_t *slot(Arena *arena, Map *map, uint64_t key, const char *string) {
  if (3 * (uint64_t)map->count >= 2 * (uint64_t)map->capacity)
    grow(arena, map);
  MapEntry *entry = find(map, key, string);
  if (!entry->is_used) {
    *entry = (MapEntry){.key = key, .string = string, .is_used = true};
    map->count++;
  }
  return &entry->value;
}

static uint64_t hash_string(const char *string) {
  uint64_t hash = 1;
  for (; *string; string++)
    hash = hash_combine(hash, (unsigned char)*string);
  return hash;
}

uint32_t map_get(const Map *map, uint64_t key) {
  return map->count ? find(map, key, NULL)->value : 0;
}

uint32_t *map_slot(Arena *arena, Map *map, uint64_t key) { return slot(arena, map, key, NULL); }

uint32_t string_map_get(const StringMap *map, const char *key) {
  return map->map.count ? find(&map->map, hash_string(key), key)->value : 0;
}

uint32_t *string_map_slot(Arena *arena, StringMap *map, const char *key) {
  return slot(arena, &map->map, hash_string(key), key);
}
