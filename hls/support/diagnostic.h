// Messages to the user. An error ends the program with the exit status that says whose fault it is.
// A message is one lower-case line; what follows a newline in it is printed as the way out.
#pragma once

#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// A place in the user's input. Lines and columns count from 1; zero or NULL means unknown.
typedef struct {
  const char *file;
  uint32_t line, column;
} Location;

#define NOWHERE ((Location){0})

// The text of that line without its end, for the caller to free; NULL if it cannot be read.
char *location_read_line(Location location);

enum { EXIT_INPUT = 1, EXIT_USAGE = 2, EXIT_INTERNAL = 3 };

// These show the source line and a caret.
_Noreturn void fail_at(Location location, const char *format, ...) PRINTF_LIKE(2);
void warn_at(Location location, const char *format, ...) PRINTF_LIKE(2);

_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_internal(const char *format, ...) PRINTF_LIKE(1);

// Always on: a broken invariant must never become wrong hardware.
#define ASSERT(condition)                                                                          \
  ((condition) ? (void)0 : fail_internal("%s:%d: %s", __FILE__, __LINE__, #condition))
