#include "support/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHOWN_LINE = 400 };

static void show_caret(const char *line, uint32_t column) {
  fprintf(stderr, "      | ");
  for (uint32_t index = 0; index + 1 < column && line[index]; index++)
    if ((line[index] & 0xc0) != 0x80) // a UTF-8 continuation byte takes no column
      fputc(line[index] == '\t' ? '\t' : ' ', stderr);
  fprintf(stderr, "^\n");
}

char *location_read_line(Location location) {
  FILE *file = location.file && location.line ? fopen(location.file, "r") : NULL;
  if (!file)
    return NULL;
  char *line = NULL;
  size_t size = 0;
  uint32_t number = 0;
  while (number < location.line && getline(&line, &size, file) >= 0)
    number++;
  fclose(file);
  if (number == location.line)
    return line;
  free(line);
  return NULL;
}

static void show_source(Location location) {
  char *line = location_read_line(location);
  if (line && strlen(line) <= LONGEST_SHOWN_LINE) {
    fprintf(stderr, "%5u | %.*s\n", location.line, (int)strcspn(line, "\r\n"), line);
    show_caret(line, location.column ? location.column : (uint32_t)strspn(line, " \t") + 1);
  }
  free(line);
}

static void report(Location location, const char *severity, const char *format, va_list arguments) {
  char *message;
  if (vasprintf(&message, format, arguments) < 0)
    return;
  fflush(stdout);
  fprintf(stderr, "%s:", location.file ? location.file : "weft");
  if (location.file && location.line)
    fprintf(stderr, "%u:", location.line);
  if (location.file && location.line && location.column)
    fprintf(stderr, "%u:", location.column);
  size_t headline = strcspn(message, "\n");
  fprintf(stderr, " %s: %.*s\n", severity, (int)headline, message);
  show_source(location);
  if (message[headline])
    fprintf(stderr, "  help: %s\n", message + headline + 1);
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
