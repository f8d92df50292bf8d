// Records calls. The C runs on copies of its arguments that lie far apart in poisoned memory, so
// an access outside an array is caught, and one inside is known to belong to that array.
#include "recorder.h"

#include "draw.h"

#include <dlfcn.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weft/stream.h>

enum { PAINTED_STACK_SIZE = 32 << 10, PAGE_SIZE = 4096, LARGEST_UNSIZED_ARRAY = 64 << 20 };

Recorder weft_recorder;

void *weft_map(size_t size, int file) {
  int flags = file < 0 ? MAP_SHARED | MAP_ANONYMOUS : MAP_SHARED;
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, file, 0);
  if (memory == MAP_FAILED) {
    perror("weft: cannot map memory");
    _exit(STATUS_FAULT);
  }
  return memory;
}

__attribute__((constructor(101))) static void open_trace(void) {
  const char *number = getenv(TRACE_VARIABLE);
  if (!number) {
    fputs("only `weft sim` can run this program\n", stderr);
    _exit(STATUS_FAULT);
  }
  int file = (int)strtol(number, NULL, 10);
  TraceHeader *header = weft_map((size_t)lseek(file, 0, SEEK_END), file);
  weft_recorder = (Recorder){
      .header = header, .file = file, .copies = calloc(header->parameter_count, sizeof(Copy))};
}

static void emit(const void *bytes, size_t size) {
  Recorder *recorder = &weft_recorder;
  if (recorder->is_trial) {
    for (const uint8_t *byte = bytes; size > 0; size--) // FNV-1a
      recorder->digest = (recorder->digest ^ *byte++) * UINT64_C(0x100000001b3);
    return;
  }
  if (recorder->pending_size + size > recorder->pending_capacity) {
    recorder->pending_capacity = 2 * (recorder->pending_size + size);
    recorder->pending = realloc(recorder->pending, recorder->pending_capacity);
  }
  memcpy(recorder->pending + recorder->pending_size, bytes, size);
  recorder->pending_size += size;
}

static void write_pending(void) {
  size_t size = weft_recorder.pending_size;
  weft_recorder.pending_size = 0;
  weft_recorder.header->size += size;
  if (weft_recorder.header->size > (uint64_t)TRACE_MEGABYTES << 20)
    weft_fail(STATUS_FAULT, "the calls hold more than %d MB of values\nmake fewer calls",
              TRACE_MEGABYTES);
  if (write(weft_recorder.file, weft_recorder.pending, size) != (ssize_t)size)
    weft_fail(STATUS_FAULT, "there is no room to record the calls");
}

// The bytes from `start` to the end of its object, or `limit` if that is less.
static size_t object_extent(uint8_t *start, size_t limit) {
  for (size_t offset = 0; offset < limit; offset += PAGE_SIZE) {
    size_t size = limit - offset < PAGE_SIZE ? limit - offset : PAGE_SIZE;
    const uint8_t *end = __asan_region_is_poisoned(start + offset, size);
    if (end)
      return (size_t)(end - start);
  }
  return limit;
}

// Leaves exactly `size` bytes accessible.
static void resize_copy(Copy *copy, size_t size) {
  if (!copy->bytes || size > copy->capacity) {
    copy->capacity = 2 * size;
    size_t total = COPY_MARGIN + copy->capacity + COPY_MARGIN;
    uint8_t *memory = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
      weft_fail(STATUS_FAULT, "there is no room to copy the arguments");
    __asan_poison_memory_region(memory, total);
    copy->bytes = memory + COPY_MARGIN;
  } else {
    __asan_poison_memory_region(copy->bytes, copy->size);
  }
  __asan_unpoison_memory_region(copy->bytes, size);
  copy->size = size;
}

static void copy_in(Copy *copy, const TraceParameter *parameter, uint8_t *given) {
  if (!given)
    weft_fail(
        STATUS_FAULT,
        "`%s` is a null pointer\nhardware always has the memory behind a pointer, so pass one",
        parameter->name);
  size_t declared = parameter->is_stream ? sizeof(WeftQueue) : parameter->length * parameter->size;
  size_t extent = object_extent(given, parameter->length ? declared : LARGEST_UNSIZED_ARRAY);
  resize_copy(copy, extent);
  memcpy(copy->bytes, given, extent);
  copy->given = given;
  copy->is_stored = false;
  copy->touched_from = parameter->is_watched ? extent : 0;
  copy->touched_to = parameter->is_watched ? 0 : extent;
  if (parameter->is_stream && parameter->is_written) // so that it ends with this call's words
    memset(copy->bytes, 0, extent);
}

static void check_overlap(uint32_t first, uint32_t second) {
  const Copy *left = &weft_recorder.copies[first], *right = &weft_recorder.copies[second];
  const TraceParameter *parameters = weft_recorder.header->parameters;
  if (!left->touched_to || !right->touched_to ||
      left->given + left->touched_to <= right->given + right->touched_from ||
      right->given + right->touched_to <= left->given + left->touched_from)
    return;
  if (parameters[first].is_stream)
    weft_fail(STATUS_FAULT,
              "`%s` and `%s` are one stream\nin hardware each has ports of its own, so pass two",
              parameters[first].name, parameters[second].name);
  if (parameters[first].is_written || parameters[second].is_written)
    weft_fail(
        STATUS_FAULT,
        "`%s` and `%s` overlap\nin hardware each has a memory of its own, so pass separate arrays",
        parameters[first].name, parameters[second].name);
  weft_recorder.header->has_shared_inputs = true;
}

// Padding is recorded as zeros, since the C may leave anything there.
static void emit_results(const uint8_t *bytes, size_t size, const TraceParameter *parameter) {
  if (parameter->is_number) {
    emit(bytes, size);
    return;
  }
  uint8_t mask[TRACE_WIDTH / 8] = {0}, *masked = malloc(size);
  for (uint32_t index = 0; index < parameter->member_count; index++) {
    TraceMember member = parameter->members[index];
    draw_fill(mask, member.low, member.low + member.width, true);
  }
  for (size_t offset = 0; offset < size; offset++)
    masked[offset] = bytes[offset] & mask[offset % parameter->size];
  emit(masked, size);
  free(masked);
}

static uint64_t copy_stream_out(const Copy *copy, const TraceParameter *parameter) {
  WeftQueue *given = (WeftQueue *)copy->given, *used = (WeftQueue *)copy->bytes;
  size_t first = parameter->is_written ? 0 : given->head;
  uint64_t moved = (parameter->is_written ? used->tail : used->head) - first;
  // The code cannot tell one word more on offer from many.
  bool shows_next = parameter->is_probed && !parameter->is_written && used->head < used->tail;
  TraceExtent extent = {moved + shows_next, 0, moved, false};
  emit(&extent, sizeof extent);
  for (int side = 0; side < 2 && extent.count; side++)
    emit_results(used->words + first * parameter->size, extent.count * parameter->size, parameter);
  if (!parameter->is_written) {
    given->head = used->head;
    return moved;
  }
  for (uint64_t index = 0; index < moved; index++)
    weft_stream_put(given, used->words + index * parameter->size, parameter->size);
  free(used->words);
  return moved;
}

static TraceExtent extent_of(const Copy *copy, const TraceParameter *parameter) {
  if (!parameter->size)
    return (TraceExtent){0};
  uint64_t whole = copy->size / parameter->size; // the object may end within an element
  uint64_t used_to = (copy->touched_to + parameter->size - 1) / parameter->size;
  if (used_to > whole)
    used_to = whole;
  return (TraceExtent){parameter->length && !parameter->is_in_order ? whole : used_to,
                       used_to ? copy->touched_from / parameter->size : 0, used_to,
                       copy->is_stored ||
                           memcmp(copy->given, copy->bytes, used_to * parameter->size) != 0};
}

// Returns the number of elements.
static uint64_t copy_out(const Copy *copy, const TraceParameter *parameter) {
  if (parameter->is_stream)
    return copy_stream_out(copy, parameter);
  TraceExtent extent = extent_of(copy, parameter);
  size_t size = extent.count * parameter->size;
  emit(&extent, sizeof extent);
  emit(copy->given, size);
  emit_results(copy->bytes, size, parameter);
  for (size_t offset = copy->touched_from; offset < size; offset++)
    if (copy->given[offset] != copy->bytes[offset]) // what is unchanged may be read-only
      copy->given[offset] = copy->bytes[offset];
  return extent.count;
}

__attribute__((noinline)) static void paint_stack(void) {
  uint8_t stack[PAINTED_STACK_SIZE];
  memset(stack, weft_recorder.stack_paint, sizeof stack);
  __asm__ volatile("" : : "r"(stack) : "memory"); // keeps the stores
}

static void count_call(uint64_t work) {
  TraceHeader *header = weft_recorder.header;
  header->is_in_call = false;
  weft_recorder.steps = 0;
  if (weft_recorder.is_trial) {
    weft_recorder.trial_work += work;
    return;
  }
  write_pending();
  header->calls++;
  header->work += work;
  if (work > header->most_work)
    header->most_work = work;
}

// The status of `exit` is the result.
static void invoke(void **values) {
  if (!setjmp(weft_recorder.exit_point)) {
    weft_invoke(values);
    return;
  }
  const Copy *result = &weft_recorder.copies[weft_recorder.header->parameter_count - 1];
  int status = weft_recorder.exit_status;
  memset(result->bytes, status < 0 ? UINT8_MAX : 0, result->size);
  memcpy(result->bytes, &status, result->size < sizeof status ? result->size : sizeof status);
}

// Notes what the design's variables hold; before a call, also which of them has changed since.
static void watch_variables(bool is_before_call) {
  TraceHeader *header = weft_recorder.header;
  for (uint32_t index = 0; index < header->variable_count; index++) {
    TraceVariable *variable = &header->variables[index];
    if (!variable->address || variable->changed_before)
      continue;
    if (!is_before_call)
      memcpy(variable->expected, variable->address, variable->size);
    else if (memcmp(variable->expected, variable->address, variable->size) != 0)
      variable->changed_before = header->calls + 1;
  }
}

// After open_trace, and before any constructor of the testbench.
__attribute__((constructor(102))) static void find_variables(void) {
  for (uint32_t index = 0; index < weft_recorder.header->variable_count; index++) {
    TraceVariable *variable = &weft_recorder.header->variables[index];
    variable->address = dlsym(dlopen(NULL, RTLD_LAZY), variable->name);
    variable->expected = malloc(variable->size);
  }
  watch_variables(false);
}

int weft_intercepts(void) { return !weft_recorder.is_in_call; }

void weft_record(void **values) {
  TraceHeader *header = weft_recorder.header;
  uint32_t count = header->parameter_count;
  void *copies[count];
  watch_variables(true);
  header->is_in_call = true;
  for (uint32_t index = 0; index < count; index++) {
    copy_in(&weft_recorder.copies[index], &header->parameters[index], values[index]);
    copies[index] = weft_recorder.copies[index].bytes;
  }
  weft_recorder.steps = 0;
  paint_stack();
  weft_recorder.is_in_call = true;
  invoke(copies);
  weft_recorder.is_in_call = false;
  watch_variables(false);

  for (uint32_t second = 0; second < count; second++)
    for (uint32_t first = 0; first < second && header->parameters[second].is_reference; first++)
      check_overlap(first, second);
  uint64_t work = weft_recorder.steps;
  for (uint32_t index = 0; index < count; index++)
    work += copy_out(&weft_recorder.copies[index], &header->parameters[index]);
  count_call(work);
}
