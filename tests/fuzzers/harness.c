// Runs a parser again and again in one process, although its errors end the program. The linker's
// --wrap sends `exit` here, and the making of arenas, so that those left open can be freed.
#include "harness.h"

#include "support/text.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_OPEN_ARENAS = 4096 };

static jmp_buf refusal;
static bool is_parsing;
static Arena *open_arenas[MOST_OPEN_ARENAS];
static size_t open_count;

_Noreturn void real_exit(int status) __asm__("__real_exit");
Arena *real_arena_create(void) __asm__("__real_arena_create");
void real_arena_destroy(Arena *arena) __asm__("__real_arena_destroy");
_Noreturn void wrapped_exit(int status) __asm__("__wrap_exit");
Arena *wrapped_arena_create(void) __asm__("__wrap_arena_create");
void wrapped_arena_destroy(Arena *arena) __asm__("__wrap_arena_destroy");
int test_one_input(const char *bytes, size_t size) __asm__("LLVMFuzzerTestOneInput");

void wrapped_exit(int status) {
  if (!is_parsing)
    real_exit(status);
  if (status != EXIT_INPUT && status != EXIT_USAGE)
    abort();
  longjmp(refusal, 1);
}

Arena *wrapped_arena_create(void) {
  ASSERT(open_count < MOST_OPEN_ARENAS);
  return open_arenas[open_count++] = real_arena_create();
}

void wrapped_arena_destroy(Arena *arena) {
  size_t index = open_count - 1;
  while (open_arenas[index] != arena)
    index--;
  open_arenas[index] = open_arenas[--open_count];
  real_arena_destroy(arena);
}

static const char *store_in_file(Arena *arena, const char *bytes, size_t size) {
  static int file;
  if (!file)
    file = memfd_create("input", 0);
  ASSERT(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
  return text_format(arena, "/proc/self/fd/%d", file);
}

int test_one_input(const char *bytes, size_t size) {
  if (!setjmp(refusal)) {
    is_parsing = true;
    Arena *arena = wrapped_arena_create();
    fuzz_text(arena, text_copy(arena, bytes, size), store_in_file(arena, bytes, size));
  }
  is_parsing = false;
  while (open_count)
    real_arena_destroy(open_arenas[--open_count]);
  return 0;
}
