// The written form of a distribution, and its table files.
// seeds: tests/fuzzers/distribution/*
#include "harness.h"

#include "support/distribution.h"

#include <ctype.h>
#include <string.h>

void fuzz_text(Arena *arena, const char *text, const char *path) {
  bool is_of_branches = strlen(text) % 2;
  // Only this path is read, never one that the fuzzer makes up.
  if (strcasestr(text, "table"))
    return;
  Distribution distribution = isalpha((uint8_t)text[0])
                                  ? distribution_parse(arena, text, is_of_branches, NOWHERE)
                                  : distribution_read_table(arena, path, is_of_branches, NOWHERE);
  distribution_describe(arena, &distribution);
  ASSERT(distribution.least <= distribution.most && distribution_mean(&distribution) >= 0);
}
