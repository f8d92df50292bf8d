// A priority queue of indices, least key first and, among equals, least index. A zeroed one is
// empty.
#pragma once

#include "support/vector.h"

typedef struct {
  int64_t key;
  uint32_t index;
} HeapEntry;

typedef VECTOR(HeapEntry) Heap;

void heap_push(Arena *arena, Heap *heap, int64_t key, uint32_t index);
HeapEntry heap_pop(Heap *heap);
