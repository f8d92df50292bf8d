#include "support/heap.h"

static bool precedes(HeapEntry left, HeapEntry right) {
  return left.key != right.key ? left.key < right.key : left.index < right.index;
}

void heap_push(Arena *arena, Heap *heap, int64_t key, uint32_t index) {
  HeapEntry entry = {key, index};
  uint32_t hole = heap->count;
  PUSH(arena, heap, entry);
  for (; hole && precedes(entry, heap->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
    heap->items[hole] = heap->items[(hole - 1) / 2];
  heap->items[hole] = entry;
}

HeapEntry heap_pop(Heap *heap) {
  HeapEntry least = heap->items[0], last = POP(heap);
  uint32_t hole = 0;
  for (uint32_t child = 1; child < heap->count; hole = child, child = 2 * child + 1) {
    child += child + 1 < heap->count && precedes(heap->items[child + 1], heap->items[child]);
    if (!precedes(heap->items[child], last))
      break;
    heap->items[hole] = heap->items[child];
  }
  heap->items[hole] = last;
  return least;
}
