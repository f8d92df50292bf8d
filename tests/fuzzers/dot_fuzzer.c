// Data-flow graphs, from the text to a graph that must be valid, and to its listing.
// seeds: examples/graphs/*.dot tests/dot_errors/*.dot
#include "harness.h"

#include "front/dot_file.h"
#include "front/front.h"
#include "ir/verifier.h"

#include <graphviz/cgraph.h>

// cgraph remembers its last message, and a comment or string that the last text left open.
static void reset_cgraph(void) {
  agseterr(AGMAX);
  agmemread("*/ >>>>>>>>\n#\"\n");
  agerr(AGWARN, "%s", "");
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  reset_cgraph();
  dot_text_sets(text, (const char *[]){"function"}, 1);
  Source source = {.top = "top"};
  PUSH(arena, &source.files, path);
  graph_verify(read_dot(arena, &source).graph, "reading");
  reset_cgraph();
  list_dot(arena, &source);
}
