// Preprocessed C, in which the body of the top function is looked for.
// seeds: tests/sim/cases/*.c
#include "harness.h"

#include "sim/intercept.h"

#include <stdlib.h>
#include <string.h>

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  Interface interface = {.name = "main", .result = {.width = 32, .size = 4}};
  PUSH(arena, &interface.arguments, (Argument){.name = "x", .type = interface.result});
  char *rewritten;
  size_t size;
  FILE *out = open_memstream(&rewritten, &size);
  bool has_top = intercept_top(arena, out, text, &interface);
  fclose(out);
  ASSERT(has_top ? strstr(rewritten, "{ if (weft_intercepts())") != NULL
                 : strcmp(rewritten, text) == 0);
  free(rewritten);
}
