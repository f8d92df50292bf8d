// Memory that is allocated piece by piece and freed all at once.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

// Tunes the C library for arenas that come and go; for `main` to call.
void arena_keep_freed_memory(void);

Arena *arena_create(void);
void arena_destroy(Arena *arena);

// Zeroed memory. Running out ends the program with a message.
void *arena_allocate(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
