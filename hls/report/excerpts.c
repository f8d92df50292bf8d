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

// Debug information and #line may name a file that is gone, or a pipe that would never end.
static void read_file(Excerpts *excerpts, uint32_t file) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  struct stat status;
  const char *path = excerpts->files.items[file];
  FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
  if (!stream)
    return;
  char *buffer = NULL;
  size_t size = 0;
  for (uint32_t line = 1; getline(&buffer, &size, stream) >= 0; line++) {
    uint32_t number = map_get(&excerpts->line_numbers, pair_key(file, line));
    bool is_marked = strncmp(buffer, byte_order_mark, strlen(byte_order_mark)) == 0;
    const char *text = buffer + (is_marked ? strlen(byte_order_mark) : 0);
    if (number)
      excerpts->lines.items[number - 1].text =
          text_copy(excerpts->arena, text, strcspn(text, "\r\n"));
  }
  free(buffer);
  fclose(stream);
}

void excerpts_read(Excerpts *excerpts) {
  for (uint32_t file = 0; file < excerpts->files.count; file++)
    read_file(excerpts, file);
}
