// Growable arrays in an arena. A zeroed vector is empty. Growing moves the items, but the old ones
// stay readable, so a pointer taken before a PUSH may be read and must not be written through.
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define VECTOR(Type)                                                                               \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

typedef VECTOR(uint32_t) IndexVector;
typedef VECTOR(const char *) StringVector;

// Moves the items to room for `wanted` of them.
void *vector_grow(Arena *arena, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size);

#define RESERVE(arena, vector, wanted)                                                             \
  ((vector)->items = (__typeof__((vector)->items))vector_grow(                                     \
       arena, (void *)(vector)->items, &(vector)->capacity, wanted,                                \
       sizeof(__typeof__(*(vector)->items))))

// The item is evaluated first, so it may itself push to the vector.
#define PUSH(arena, vector, ...)                                                                   \
  do {                                                                                             \
    __typeof__(*(vector)->items) pushed_item = __VA_ARGS__;                                        \
    __typeof__(vector) pushed_to = (vector);                                                       \
    if (pushed_to->count == pushed_to->capacity)                                                   \
      RESERVE(arena, pushed_to, pushed_to->count ? 2 * (uint64_t)pushed_to->count : 4);            \
    pushed_to->items[pushed_to->count++] = pushed_item;                                            \
  } while (0)

#define LAST(vector) ((vector).items[(vector).count - 1])
#define POP(vector) ((vector)->items[--(vector)->count])

// `item` points to each of the items that the vector held when the loop began.
#define FOR_EACH(item, vector)                                                                     \
  for (__typeof__(*(vector).items) *item = (vector).items,                                         \
                                   *item##_end = item ? item + (vector).count : item;              \
       item != item##_end; item++)
#define FOR_EACH_REVERSE(item, vector)                                                             \
  for (__typeof__(*(vector).items) *item##_begin = (vector).items,                                 \
                                   *item = item##_begin ? item##_begin + (vector).count            \
                                                        : item##_begin;                            \
       item != item##_begin && (item--, true);)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
