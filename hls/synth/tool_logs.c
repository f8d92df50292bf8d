#include "synth/tool_logs.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// `\sum [5]` as `sum[5]`, and without the remark that may follow.
static const char *read_name(Arena *arena, const char *text) {
  text += strspn(text, " \\");
  int length = (int)strcspn(text, " ");
  const char *bit = strncmp(text + length, " [", 2) == 0 ? text + length + 1 : "";
  return text_format(arena, "%.*s%.*s", length, text, (int)strcspn(bit, " "), bit);
}

// After `Latest arrival time in 'TOP' is 5223:` comes the path, from its end to an empty line: a
// cell after its arrival time, then the net that feeds it.
CellTiming read_cell_timing(Arena *arena, const char *log) {
  static const char verb[] = "' is ";
  CellTiming timing = {.lacks_delays =
                           strstr(log, "has no timing arcs") || strstr(log, "not recognised")};
  const char *listing = strstr(log, "Latest arrival time in '");
  listing = listing ? strstr(listing, verb) : NULL;
  if (!listing)
    return timing;
  timing.arrival = (double)strtol(listing + strlen(verb), NULL, 10);
  StringVector lines = text_split(arena, listing, "\n");
  uint32_t end = 1;
  while (end < lines.count && *lines.items[end])
    end++;
  while (--end) {
    const char *line = lines.items[end] + strspn(lines.items[end], " ");
    PUSH(arena, &timing.names, read_name(arena, line + strspn(line, "0123456789")));
  }
  return timing;
}

// It lists each kind of site as in `Info:   ICESTORM_LC:  9000/ 7680   117%`.
const char *find_overfull_site(Arena *arena, const char *log) {
  StringVector lines = text_split(arena, log, "\n");
  FOR_EACH (line, lines) {
    StringVector fields = text_split(arena, *line, ":/");
    if (fields.count != 4 || !strchr(LAST(fields), '%'))
      continue;
    long used = strtol(fields.items[2], NULL, 10), sites = strtol(fields.items[3], NULL, 10);
    if (used > sites)
      return text_format(arena, "%ld %s sites of %ld, with registers on its ports", used,
                         fields.items[1] + strspn(fields.items[1], " \t"), sites);
  }
  return NULL;
}
