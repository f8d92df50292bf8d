// SDF3 files, and the analyses of what they hold.
// seeds: tests/fuzzers/sdf3/*
#include "harness.h"
#include "network_analyses.h"

#include "network/sdf3.h"
#include "support/number.h"

#include <libxml/parser.h>

// A refusal leaves libxml2's tree behind, so that goes into the input's arena too. Each block
// follows its size.
static Arena *xml_arena;

static void *allocate(size_t size) {
  size_t *block = arena_allocate(xml_arena, 1, sizeof size + size);
  *block = size;
  return block + 1;
}

static void *reallocate(void *old, size_t size) {
  return old ? memcpy(allocate(size), old, MIN(size, ((size_t *)old)[-1])) : allocate(size);
}

static char *duplicate(const char *text) {
  return memcpy(allocate(strlen(text) + 1), text, strlen(text) + 1);
}

static void release(void *block) { (void)block; }

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)text;
  xmlInitParser();
  xml_arena = arena;
  xmlMemSetup(release, allocate, reallocate, duplicate);
  const Network *network = sdf3_read(arena, path);
  if (is_quick_to_analyse(arena, network))
    analyse(arena, network, NULL);
}
