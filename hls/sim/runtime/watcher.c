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
  if (!weft_recorder.is_in_call || ++weft_recorder.steps <= weft_recorder.header->step_limit)
    return;
  weft_recorder.header->fault.instruction = __builtin_return_address(0);
  weft_fail(STATUS_ENDLESS, "the C has not returned after %ju steps",
            (uintmax_t)weft_recorder.header->step_limit);
}

// The rest is in use only where an array's length is unknown.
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

#define WATCH_ACCESSES(size)                                                                       \
  void __sanitizer_cov_load##size(void *address) { touch(address, size); }                         \
  void __sanitizer_cov_store##size(void *address) { touch(address, size); }

WATCH_ACCESSES(1)
WATCH_ACCESSES(2)
WATCH_ACCESSES(4)
WATCH_ACCESSES(8)
WATCH_ACCESSES(16)

// The linker sends the calls of these here. The sanitizer's own stand for copies of structs.
#define WATCH_COPY(name)                                                                           \
  void *__real_##name(void *to, const void *from, size_t size);                                    \
  void *__wrap_##name(void *to, const void *from, size_t size) {                                   \
    touch(to, size);                                                                               \
    touch(from, size);                                                                             \
    return __real_##name(to, from, size);                                                          \
  }
#define WATCH_FILL(name)                                                                           \
  void *__real_##name(void *to, int byte, size_t size);                                            \
  void *__wrap_##name(void *to, int byte, size_t size) {                                           \
    touch(to, size);                                                                               \
    return __real_##name(to, byte, size);                                                          \
  }

WATCH_COPY(memcpy)
WATCH_COPY(memmove)
WATCH_FILL(memset)
WATCH_COPY(__asan_memcpy)
WATCH_COPY(__asan_memmove)
WATCH_FILL(__asan_memset)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
