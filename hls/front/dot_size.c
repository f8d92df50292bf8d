#include "front/dot_size.h"

#include "front/dot_scanner.h"

enum { MOST_EDGES = 8000000, DEEPEST_BRACES = 1000 };

// An arrow joins each node before it to each after it, as in `{a b} -> c, d`.
typedef struct {
  uint64_t mentions; // of nodes, so far
  uint64_t tails;    // that wait for the heads of an arrow
} Tally;

void dot_check_size(const char *path, const char *text) {
  Tally tally = {0}, at_braces[DEEPEST_BRACES];
  uint64_t edges = 0, last_group = 0;
  uint32_t depth = 0;
  for (DotScanner scanner = dot_scanner(path, text); dot_advance(&scanner);) {
    DotToken token = scanner.current;
    if (token.kind == DOT_ARROW) {
      tally.tails = last_group;
    } else if (token.kind == '{') {
      if (depth == DEEPEST_BRACES)
        fail_at(token.location, "braces nest deeper than the limit of %d", DEEPEST_BRACES);
      at_braces[depth++] = tally;
      tally.tails = 0;
    } else if (token.kind == '}' && depth) {
      last_group = tally.mentions - at_braces[--depth].mentions;
      edges += at_braces[depth].tails * last_group;
    } else if (dot_is_at_node(&scanner)) {
      tally.mentions++;
      last_group = scanner.previous.kind == ',' ? last_group + 1 : 1;
      edges += tally.tails;
      tally.tails = scanner.next.kind == ',' ? tally.tails : 0;
    }
    if (edges > MOST_EDGES)
      fail_at(token.location, "the graph has more than the limit of %d edges", MOST_EDGES);
  }
}
