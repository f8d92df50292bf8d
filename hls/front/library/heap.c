// The pool behind malloc: first fit over runs of blocks. Free runs are joined as the search passes
// them. The bookkeeping has a memory of its own, so the pool holds only the program's data.
#include <stddef.h>
#include <stdint.h>

enum { BLOCK_SIZE = 16, IS_USED = 1 };

typedef struct {
  uint64_t words[BLOCK_SIZE / sizeof(uint64_t)];
} Block;

// front/llvm_heap.c defines these, at the size that the user asked for.
extern Block weft_heap[];
extern uint32_t weft_heap_runs[]; // at a run's first block: twice its length, plus IS_USED
extern const uint32_t weft_heap_blocks;

_Noreturn void run_out(void) __asm__("weft.fail");
void weft_empty_heap(void);
void *weft_malloc(size_t size);
void *weft_calloc(size_t count, size_t size);
void *weft_realloc(void *old, size_t size);
void weft_free(void *pointer);

// Runs cover the blocks below `end`, and none below `first_free` is free. Both are scalars, so
// reset empties the pool.
static uint32_t end, first_free;

void weft_empty_heap(void) { end = first_free = 0; }

void *weft_malloc(size_t size) {
  if (size > (size_t)weft_heap_blocks * BLOCK_SIZE)
    run_out();
  uint32_t length = size ? ((uint32_t)size + BLOCK_SIZE - 1) / BLOCK_SIZE : 1;
  uint32_t start = first_free, next = start; // the blocks between them are free
  while (next < end && next < start + length) {
    uint32_t run = weft_heap_runs[next];
    next += run / 2;
    start = run & IS_USED ? next : start;
  }
  uint32_t after = start + length;
  if (after > weft_heap_blocks)
    run_out();
  if (next >= end)
    end = after;
  else if (next > after)
    weft_heap_runs[after] = 2 * (next - after);
  weft_heap_runs[start] = 2 * length + IS_USED;
  first_free = start == first_free ? after : first_free;
  return &weft_heap[start];
}

void *weft_calloc(size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total))
    run_out();
  return __builtin_memset(weft_malloc(total), 0, total);
}

void weft_free(void *pointer) {
  if (!pointer)
    return;
  uint32_t start = (uint32_t)((Block *)pointer - weft_heap);
  weft_heap_runs[start] &= ~(uint32_t)IS_USED;
  first_free = start < first_free ? start : first_free;
}

void *weft_realloc(void *old, size_t size) {
  size_t room = old ? (size_t)(weft_heap_runs[(Block *)old - weft_heap] / 2) * BLOCK_SIZE : 0;
  if (size && size <= room)
    return old;
  void *moved = NULL; // as glibc has it for a size of zero
  if (size || !old)
    moved = __builtin_memcpy(weft_malloc(size), old, room);
  weft_free(old);
  return moved;
}
