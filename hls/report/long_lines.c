#include "report/long_lines.h"

#include "support/printable.h"
#include "support/text.h"

#include <string.h>

enum { LONGEST_LINE = 200 };

void print_long_line(Arena *arena, FILE *stream, const char *text) {
  size_t length = strlen(text);
  bool is_cut = length > LONGEST_LINE;
  if (is_cut)
    for (length = LONGEST_LINE; (text[length] & 0xc0) == 0x80 && length;)
      length--;
  fprintf(stream, "%s%s\n", text_printable(arena, text_copy(arena, text, length)),
          is_cut ? "... (all of it is in the JSON report)" : "");
}
