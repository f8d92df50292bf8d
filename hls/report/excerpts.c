#include "report/excerpts.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

uint32_t excerpts_add(Excerpts *excerpts, Location location) {
  if (!location.file || !location.line)
    return 0;
  uint32_t *file = string_map_slot(excerpts->arena, &excerpts->file_numbers, location.file);
  if (!*file) {
    PUSH(excerpts->arena, &excerpts->files, location.file);
    *file = excerpts->files.count;
  }
  uint32_t *number =
      map_slot(excerpts->arena, &excerpts->line_numbers, pair_key(*file - 1, location.line));
  if (!*number) {
    PUSH(excerpts->arena, &excerpts->lines, (Excerpt){*file - 1, location.line, ""});
    *number = excerpts->lines.count;
  }
  return *number;
}

static void take_lines(Excerpts *excerpts, uint32_t file, const char *text) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
    text += strlen(byte_order_mark);
  for (uint32_t line = 1; *text; line++) {
    size_t length = strcspn(text, "\r\n");
    uint32_t number = map_get(&excerpts->line_numbers, pair_key(file, line));
    if (number)
      excerpts->lines.items[number - 1].text = text_copy(excerpts->arena, text, length);
    text += length;
    text += *text == '\r';
    text += *text == '\n';
  }
}

// Debug information and #line may name a file that is gone, or a pipe that would never end.
static void read_file(Excerpts *excerpts, uint32_t file) {
  struct stat status;
  const char *path = excerpts->files.items[file];
  FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
  if (!stream)
    return;
  char *text = NULL;
  size_t size = 0;
  if (getdelim(&text, &size, '\0', stream) >= 0)
    take_lines(excerpts, file, text);
  free(text);
  fclose(stream);
}

void excerpts_read(Excerpts *excerpts) {
  for (uint32_t file = 0; file < excerpts->files.count; file++)
    read_file(excerpts, file);
}
