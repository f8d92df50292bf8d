#include "support/map.h"

#include "support/number.h"

#include <string.h>

// The tag is the key's hash with its top bit set, and zero in an unused entry.
typedef struct MapEntry {
  union {
    uint64_t number;
    const char *string;
  };
  uint32_t tag, value;
} MapEntry;

#define IS_USED 0x80000000U

static MapEntry number_entry(uint64_t key) {
  return (MapEntry){.number = key, .tag = (uint32_t)hash_combine(key >> 32, key) | IS_USED};
}

static MapEntry string_entry(const char *key) {
  uint64_t hash = 1;
  for (const char *character = key; *character; character++)
    hash = hash_combine(hash, (unsigned char)*character);
  return (MapEntry){.string = key, .tag = (uint32_t)hash | IS_USED};
}

static MapEntry *find(const Map *map, MapEntry wanted, bool has_strings) {
  for (uint32_t index = wanted.tag;; index++) {
    MapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->tag ||
        (entry->tag == wanted.tag &&
         (has_strings ? !strcmp(entry->string, wanted.string) : entry->number == wanted.number)))
      return entry;
  }
}

static void grow(Arena *arena, Map *map, bool has_strings) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
  for (uint32_t index = 0; index < old.capacity; index++)
    if (old.entries[index].tag)
      *find(map, old.entries[index], has_strings) = old.entries[index];
}

static uint32_t *slot(Arena *arena, Map *map, MapEntry wanted, bool has_strings) {
  if (3 * (uint64_t)map->count >= 2 * (uint64_t)map->capacity)
    grow(arena, map, has_strings);
  MapEntry *entry = find(map, wanted, has_strings);
  if (!entry->tag) {
    *entry = wanted;
    map->count++;
  }
  return &entry->value;
}

uint32_t map_get(const Map *map, uint64_t key) {
  return map->count ? find(map, number_entry(key), false)->value : 0;
}

uint32_t *map_slot(Arena *arena, Map *map, uint64_t key) {
  return slot(arena, map, number_entry(key), false);
}

uint32_t string_map_get(const StringMap *map, const char *key) {
  return map->map.count ? find(&map->map, string_entry(key), true)->value : 0;
}

uint32_t *string_map_slot(Arena *arena, StringMap *map, const char *key) {
  return slot(arena, &map->map, string_entry(key), true);
}
