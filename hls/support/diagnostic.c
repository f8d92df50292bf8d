#include "support/diagnostic.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_SHOWN_LINE = 400 };

// A file's name or text must not steer the terminal.
static void put_inert(const char *text, size_t length) {
  for (const char *end = text + length; text < end; text++) {
    bool is_c1_control = (uint8_t)text[0] == 0xc2 && ((uint8_t)text[1] & 0xe0) == 0x80;
    bool is_control = iscntrl((uint8_t)*text) && *text != '\t' && *text != '\n';
    fputc(is_control || is_c1_control ? '?' : *text, stderr);
    text += is_c1_control;
  }
}

static void show_caret(const char *line, uint32_t column) {
  fprintf(stderr, "      | ");
  for (uint32_t index = 0; index + 1 < column && line[index]; index++)
    if ((line[index] & 0xc0) != 0x80) // a UTF-8 continuation byte takes no column
      fputc(line[index] == '\t' ? '\t' : ' ', stderr);
  fprintf(stderr, "^\n");
}

// A line ends in LF, CR or both. Returns the character after that, or EOF.
static int pass_line(FILE *file, int character, FILE *copy) {
  for (; character != EOF && character != '\n' && character != '\r';
       character = getc_unlocked(file))
    if (copy)
      fputc(character, copy);
  int next = getc_unlocked(file);
  return character == '\r' && next == '\n' ? getc_unlocked(file) : next;
}

char *location_read_line(Location location) {
  struct stat status; // a pipe would block, and a device may have no end
  if (!location.file || !location.line || stat(location.file, &status) || !S_ISREG(status.st_mode))
    return NULL;
  FILE *file = fopen(location.file, "r");
  if (!file)
    return NULL;
  int character = getc_unlocked(file);
  for (uint32_t number = 1; number < location.line && character != EOF; number++)
    character = pass_line(file, character, NULL);
  char *line = NULL;
  size_t size;
  FILE *copy = character == EOF ? NULL : open_memstream(&line, &size);
  if (copy) {
    pass_line(file, character, copy);
    fclose(copy);
  }
  fclose(file);
  return line;
}

static void show_source(Location location) {
  char *line = location_read_line(location);
  if (line && strlen(line) <= LONGEST_SHOWN_LINE) {
    fprintf(stderr, "%5u | ", location.line);
    put_inert(line, strlen(line));
    fputc('\n', stderr);
    show_caret(line, location.column ? location.column : (uint32_t)strspn(line, " \t") + 1);
  }
  free(line);
}

static void report(Location location, const char *severity, const char *format, va_list arguments) {
  char *message;
  if (vasprintf(&message, format, arguments) < 0)
    return;
  fflush(stdout);
  const char *origin = location.file ? location.file : "weft";
  put_inert(origin, strlen(origin));
  fputc(':', stderr);
  if (location.file && location.line)
    fprintf(stderr, "%u:", location.line);
  if (location.file && location.line && location.column)
    fprintf(stderr, "%u:", location.column);
  size_t headline = strcspn(message, "\n");
  fprintf(stderr, " %s: ", severity);
  put_inert(message, headline);
  fputc('\n', stderr);
  show_source(location);
  if (message[headline]) {
    fputs("  help: ", stderr);
    put_inert(message + headline + 1, strlen(message + headline + 1));
    fputc('\n', stderr);
  }
  free(message);
}

#define REPORT(location, severity)                                                                 \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  report(location, severity, format, arguments);                                                   \
  va_end(arguments)

void warn_at(Location location, const char *format, ...) { REPORT(location, "warning"); }

void fail_at(Location location, const char *format, ...) {
  REPORT(location, "error");
  exit(EXIT_INPUT);
}

void fail_usage(const char *format, ...) {
  REPORT(NOWHERE, "error");
  exit(EXIT_USAGE);
}

void fail_internal(const char *format, ...) {
  REPORT(NOWHERE, "internal error");
  exit(EXIT_INTERNAL);
}
