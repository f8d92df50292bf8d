#include "support/arena.h"

#include "support/diagnostic.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees overruns only where every allocation is a chunk of its own.
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 32 << 10 };
#endif

typedef struct Chunk {
  struct Chunk *previous;
  max_align_t bytes[];
} Chunk;

struct Arena {
  Chunk *chunks;
  char *next;
  size_t remaining;
};

static void *allocate_or_fail(size_t size) {
  void *memory = calloc(1, size);
  if (!memory)
    fail_internal("out of memory");
  return memory;
}

// Passes free large tables only for the next pass to ask for the same again, and fresh pages from
// the kernel cost more than all the work done in them.
void arena_keep_freed_memory(void) {
  enum { LARGEST_THRESHOLD = 32 << 20, GROWTH = 4 << 20 };
  mallopt(M_MMAP_THRESHOLD, LARGEST_THRESHOLD);
  mallopt(M_TRIM_THRESHOLD, 8 * LARGEST_THRESHOLD);
  mallopt(M_TOP_PAD, GROWTH);
}

Arena *arena_create(void) { return allocate_or_fail(sizeof(Arena)); }

void arena_destroy(Arena *arena) {
  while (arena->chunks) {
    Chunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
  free(arena);
}

static void *add_chunk(Arena *arena, size_t size) {
  Chunk *chunk = allocate_or_fail(sizeof(Chunk) + size);
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  return chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    fail_internal("out of memory");
  if (bytes >= CHUNK_SIZE / 4 + (size_t)1 || CHUNK_SIZE == 0)
    return add_chunk(arena, bytes);
  bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (bytes >= arena->remaining) {
    arena->next = add_chunk(arena, CHUNK_SIZE);
    arena->remaining = CHUNK_SIZE;
  }
  arena->next += bytes;
  arena->remaining -= bytes;
  return arena->next - bytes;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
  void *copy = arena_allocate(arena, count, size);
  return count ? memcpy(copy, items, count * size) : copy;
}
