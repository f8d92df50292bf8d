// The callbacks through which clang's instrumentation reports steps, accesses and faults.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
#include "recorder.h"

#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

const char *__asan_default_options(void) {
  return "detect_leaks=0:detect_stack_use_after_return=0:print_summary=0:"
         "halt_on_error=0:print_legend=0:max_malloc_fill_size=268435456";
}

static void look_up(void *instruction, const char *format, char *text) {
  __sanitizer_symbolize_pc(instruction, format, text, TRACE_TEXT_SIZE);
}

void weft_locate_fault(void) {
  TraceFault *fault = &weft_recorder.header->fault;
  if (!fault->instruction)
    return;
  char line[TRACE_TEXT_SIZE];
  look_up(fault->instruction, "%s", fault->file);
  look_up(fault->instruction, "%l", line);
  fault->line = (uint32_t)strtoul(line, NULL, 10);
}

void weft_fail(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(weft_recorder.header->fault.message, TRACE_TEXT_SIZE, format, arguments);
  va_end(arguments);
  if (!weft_recorder.is_trial) {
    weft_locate_fault();
    fflush(NULL);
  }
  _exit(status);
}

// Undefined arithmetic drops a random call. With a testbench the sanitizer warns and goes on.
void __ubsan_on_report(void) {
  if (!weft_recorder.is_trial)
    return;
  TraceFault *fault = &weft_recorder.header->fault;
  const char *kind, *message, *file;
  char *address;
  unsigned column;
  __ubsan_get_current_report_data(&kind, &message, &file, &fault->line, &column, &address);
  snprintf(fault->file, sizeof fault->file, "%s", file);
  weft_fail(STATUS_FAULT, "%s", message);
}

static _Noreturn void fail_access(const uint8_t *address, const char *action) {
  for (uint32_t index = 0; index < weft_recorder.header->parameter_count; index++) {
    const Copy *copy = &weft_recorder.copies[index];
    const TraceParameter *parameter = &weft_recorder.header->parameters[index];
    ptrdiff_t offset = address - copy->bytes, size = parameter->size;
    if (copy->bytes && size && offset >= -COPY_MARGIN &&
        offset < (ptrdiff_t)copy->capacity + COPY_MARGIN)
      weft_fail(STATUS_FAULT, "the C %s element %td of `%s`, which has %td", action,
                (offset < 0 ? offset - size + 1 : offset) / size, parameter->name,
                (ptrdiff_t)copy->size / size);
  }
  weft_fail(STATUS_FAULT, "the C %s outside any object (%s)", action,
            __asan_get_report_description());
}

void __asan_on_error(void) {
  void *instruction = __asan_get_report_pc();
  if (!instruction)
    weft_fail(STATUS_FAULT, "the C crashes (%s)", __asan_get_report_description());
  // Hardware reads some value past a table too, and the comparison shows whether that matters.
  if (!weft_recorder.is_trial && !__asan_get_report_access_type() &&
      strcmp(__asan_get_report_description(), "global-buffer-overflow") == 0) {
    fputs("weft: warning: the C reads past a static array, as shown below\n", stderr);
    return;
  }
  weft_recorder.header->fault.instruction = instruction;
  fail_access(__asan_get_report_address(), __asan_get_report_access_type() ? "writes" : "reads");
}

void __sanitizer_cov_trace_pc(void) {
  TraceHeader *header = weft_recorder.header;
  if (!header || !(weft_recorder.is_in_call || header->run_limit))
    return;
  bool is_stuck = ++weft_recorder.steps > header->step_limit;
  if (!is_stuck && ++weft_recorder.all_steps != header->run_limit)
    return;
  header->fault.instruction = __builtin_return_address(0);
  if (is_stuck && weft_recorder.is_in_call)
    weft_fail(STATUS_ENDLESS, "the C has not returned after %ju steps",
              (uintmax_t)header->step_limit);
  weft_fail(STATUS_ENDLESS, "the testbench has not ended after %ju steps\n" TRACE_IF_SLOW,
            (uintmax_t)weft_recorder.all_steps + is_stuck);
}

static void place_fault(const char *file, unsigned line) {
  TraceFault *fault = &weft_recorder.header->fault;
  snprintf(fault->file, sizeof fault->file, "%s", file);
  fault->line = line;
}

// Takes the place of the one in weft/stream.h.
void weft_stream_starve(const void *stream, const char *file, unsigned line) {
  place_fault(file, line);
  for (uint32_t index = 0; index < weft_recorder.header->parameter_count; index++)
    if (stream == weft_recorder.copies[index].bytes)
      weft_fail(STATUS_STARVED, "the C reads `%s` while it is empty, where hardware would wait",
                weft_recorder.header->parameters[index].name);
  weft_fail(STATUS_FAULT, "the C reads an empty stream");
}

// These are in use only where an argument is watched.
static void touch(const void *address, size_t size) {
  if (!weft_recorder.is_in_call || size == 0)
    return;
  for (uint32_t index = 0; index < weft_recorder.header->parameter_count; index++) {
    Copy *copy = &weft_recorder.copies[index];
    size_t offset = (uintptr_t)address - (uintptr_t)copy->bytes;
    if (offset >= copy->size)
      continue;
    if (offset < copy->touched_from)
      copy->touched_from = offset;
    if (offset + size > copy->touched_to)
      copy->touched_to = offset + size;
  }
}

static void store(const void *address, size_t size) {
  touch(address, size);
  for (uint32_t index = 0;
       weft_recorder.is_in_call && index < weft_recorder.header->parameter_count; index++) {
    Copy *copy = &weft_recorder.copies[index];
    copy->is_stored |= size && (uintptr_t)address - (uintptr_t)copy->bytes < copy->size;
  }
}

#define WATCH_ACCESSES(size)                                                                       \
  void __sanitizer_cov_load##size(void *address) { touch(address, size); }                         \
  void __sanitizer_cov_store##size(void *address) { store(address, size); }

WATCH_ACCESSES(1)
WATCH_ACCESSES(2)
WATCH_ACCESSES(4)
WATCH_ACCESSES(8)
WATCH_ACCESSES(16)

// The linker sends the calls of these here. The sanitizer's own stand for copies of structs.
#define WATCH_COPY(name)                                                                           \
  void *__real_##name(void *to, const void *from, size_t size);                                    \
  void *__wrap_##name(void *to, const void *from, size_t size) {                                   \
    store(to, size);                                                                               \
    touch(from, size);                                                                             \
    return __real_##name(to, from, size);                                                          \
  }
#define WATCH_FILL(name)                                                                           \
  void *__real_##name(void *to, int byte, size_t size);                                            \
  void *__wrap_##name(void *to, int byte, size_t size) {                                           \
    store(to, size);                                                                               \
    return __real_##name(to, byte, size);                                                          \
  }

WATCH_COPY(memcpy)
WATCH_COPY(memmove)
WATCH_FILL(memset)
WATCH_COPY(__asan_memcpy)
WATCH_COPY(__asan_memmove)
WATCH_FILL(__asan_memset)

// A string is used up to its terminator, or up to the limit.
static void touch_string(const char *text, size_t limit) {
  size_t length = 0;
  while (weft_recorder.is_in_call && length < limit && !__asan_address_is_poisoned(text + length) &&
         text[length++])
    continue;
  touch(text, length);
}

#define WATCH_STRING(Result, name, parameters, arguments, touches)                                 \
  Result __real_##name parameters;                                                                 \
  Result __wrap_##name parameters {                                                                \
    Result result = __real_##name arguments;                                                       \
    touches;                                                                                       \
    return result;                                                                                 \
  }
#define WHOLE(text) touch_string(text, SIZE_MAX)

WATCH_STRING(size_t, strlen, (char *text), (text), WHOLE(text))
WATCH_STRING(size_t, strnlen, (char *text, size_t limit), (text, limit), touch_string(text, limit))
WATCH_STRING(char *, strchr, (char *text, int wanted), (text, wanted), WHOLE(text))
WATCH_STRING(char *, strrchr, (char *text, int wanted), (text, wanted), WHOLE(text))
WATCH_STRING(char *, strstr, (char *text, char *part), (text, part), (WHOLE(text), WHOLE(part)))
WATCH_STRING(char *, stpcpy, (char *to, char *from), (to, from), (WHOLE(to), WHOLE(from)))
WATCH_STRING(char *, strcpy, (char *to, char *from), (to, from), (WHOLE(to), WHOLE(from)))
WATCH_STRING(char *, strcat, (char *to, char *from), (to, from), (WHOLE(to), WHOLE(from)))
WATCH_STRING(char *, strncat, (char *to, char *from, size_t limit), (to, from, limit),
             (WHOLE(to), touch_string(from, limit)))
WATCH_STRING(char *, strncpy, (char *to, char *from, size_t size), (to, from, size),
             (touch(to, size), touch_string(from, size)))
WATCH_STRING(char *, memchr, (char *bytes, int wanted, size_t size), (bytes, wanted, size),
             touch(bytes, result ? (size_t)(result + 1 - bytes) : size))

// The sanitizer's comparisons give only a sign, where glibc's give the difference.
static int compare(const uint8_t *left, const uint8_t *right, size_t limit, bool are_strings) {
  int difference = 0;
  size_t length = 0;
  for (bool has_ended = false; length < limit && !has_ended; length++) {
    difference = left[length] - right[length];
    has_ended = difference || (are_strings && !left[length]);
  }
  touch(left, length);
  touch(right, length);
  return difference;
}

WATCH_STRING(int, strcmp, (void *left, void *right), (left, right),
             result = compare(left, right, SIZE_MAX, true))
WATCH_STRING(int, strncmp, (void *left, void *right, size_t limit), (left, right, limit),
             result = compare(left, right, limit, true))
WATCH_STRING(int, memcmp, (void *left, void *right, size_t size), (left, right, size),
             result = compare(left, right, size, false))
WATCH_STRING(int, bcmp, (void *left, void *right, size_t size), (left, right, size),
             result = compare(left, right, size, false))

// As in hardware, these end the call and not the program.
#define WATCH_EXIT(name)                                                                           \
  _Noreturn void __real_##name(int status);                                                        \
  _Noreturn void __wrap_##name(int status) {                                                       \
    if (!weft_recorder.is_in_call)                                                                 \
      __real_##name(status);                                                                       \
    weft_recorder.exit_status = status;                                                            \
    longjmp(weft_recorder.exit_point, 1);                                                          \
  }

WATCH_EXIT(exit)
WATCH_EXIT(_Exit)

_Noreturn void __wrap___assert_fail(const char *condition, const char *file, unsigned line) {
  place_fault(file, line);
  weft_fail(STATUS_FAULT, "the assertion `%s` fails", condition);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
