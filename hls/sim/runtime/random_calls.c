// Stands in for a testbench. Each call is first tried in forked processes, so that one on which the
// C is undefined or endless leaves no trace in static variables.
#include "draw.h"
#include "recorder.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/stream.h>

enum {
  UNSIZED_LENGTH = 1024, // elements behind a pointer of unknown length
  // Streams begin with as many words, and get more while nearly all calls run out of them.
  SUPPLY_GROWTH = 16,
  LARGEST_SUPPLY = 1 << 18,
  FEW_WORDS = 4,
  FEWEST_CALLS = 3,
  ATTEMPTS_PER_CALL = 10,
  SPARE_ATTEMPTS = 100,
  LARGEST_STEP_LIMIT = 30000000,
  PATIENCE_STEPS = 1000000000, // spent on endless calls before giving up
};

static uint64_t length_of(const TraceParameter *parameter) {
  if (parameter->length)
    return parameter->length;
  return parameter->depth ? parameter->depth : UNSIZED_LENGTH;
}

static void draw_numbers(Draw *draw, uint8_t *bytes, uint64_t count, uint32_t size,
                         TraceMember member) {
  if (member.is_float)
    draw_floats(draw, bytes, count, size);
  else
    draw_values(draw, bytes, count, size, member.width, member.is_signed);
}

// Padding stays zero, as the upper bits of a _Bool must.
static void draw_records(Draw *draw, uint8_t *bytes, uint64_t count,
                         const TraceParameter *parameter) {
  uint8_t *numbers = malloc(count * parameter->size);
  for (uint32_t index = 0; index < parameter->member_count; index++) {
    TraceMember member = parameter->members[index];
    member.width = member.drawn_width;
    uint32_t size = (member.width + 7U) / 8;
    if (size)
      draw_numbers(draw, numbers, count, size, member);
    for (uint64_t element = 0; element < count; element++)
      for (uint32_t bit = 0; bit < member.width; bit++)
        draw_fill(bytes + element * parameter->size, member.low + bit, member.low + bit + 1,
                  draw_bit_of(numbers + element * size, bit));
  }
  free(numbers);
}

static void draw_elements(Draw *draw, uint8_t *bytes, uint64_t count,
                          const TraceParameter *parameter) {
  if (parameter->is_number)
    draw_numbers(draw, bytes, count, parameter->size, parameter->members[0]);
  else
    draw_records(draw, bytes, count, parameter);
}

// Code that asks whether a stream is empty must often find it so. A word that such code has seen
// and left stays first, since hardware may have taken it in. Returns whether there is one.
static bool draw_stream(Draw *draw, WeftQueue *queue, const TraceParameter *parameter,
                        uint32_t supply) {
  uint64_t count = parameter->is_written ? 0 : supply;
  const uint32_t limits[] = {1, FEW_WORDS / 2, FEW_WORDS, supply / SUPPLY_GROWTH};
  if (count && parameter->is_probed)
    count = draw_below(draw, limits[draw_below(draw, sizeof limits / sizeof *limits)]);
  size_t kept = parameter->is_probed && !parameter->is_written && queue->head < queue->tail;
  uint8_t *words = calloc(kept + count, parameter->size);
  if (kept)
    memcpy(words, queue->words + queue->head * parameter->size, parameter->size);
  draw_elements(draw, words + kept * parameter->size, count, parameter);
  free(queue->words);
  *queue = (WeftQueue){words, 0, kept + count, kept + count};
  return kept;
}

static void draw_arguments(Draw *draw, void **values, uint32_t supply, bool *kept) {
  const TraceHeader *header = weft_recorder.header;
  draw_next_call(draw);
  for (uint32_t index = 0; index + 1 < header->parameter_count; index++) {
    const TraceParameter *parameter = &header->parameters[index];
    if (parameter->is_stream)
      kept[index] = draw_stream(draw, values[index], parameter, supply);
    else
      draw_elements(draw, values[index], length_of(parameter), parameter);
  }
}

// The words of a dropped call were never on offer. They follow the one that `kept` says was.
static void withdraw_words(void **values, const bool *kept) {
  for (uint32_t index = 0; index < weft_recorder.header->parameter_count; index++)
    if (weft_recorder.header->parameters[index].is_stream)
      ((WeftQueue *)values[index])->tail = kept[index];
}

// Returns zero if the call returned, and then leaves a digest of its results in shared memory.
static int run_trial(void **values, uint8_t stack_paint, uint64_t *digest) {
  weft_recorder.header->fault = (TraceFault){.message = "the C aborts"};
  pid_t child = fork();
  if (child < 0)
    weft_fail(STATUS_FAULT, "cannot fork a process to try a call");
  if (child == 0) {
    int nowhere = open("/dev/null", O_WRONLY); // only calls that are kept may print
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    weft_recorder.is_trial = true;
    weft_recorder.stack_paint = stack_paint;
    weft_record(values);
    *digest = weft_recorder.digest;
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  bool has_returned = !weft_recorder.header->is_in_call;
  weft_recorder.header->is_in_call = false;
  if (has_returned)
    return 0;
  status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_FAULT;
  return status == STATUS_ENDLESS || status == STATUS_STARVED ? status : STATUS_FAULT;
}

// A result that changes with the stack's earlier contents comes from an uninitialised variable.
static int try_call(void **values, uint64_t digests[2]) {
  int status = run_trial(values, 0, &digests[0]);
  if (status == 0)
    status = run_trial(values, UINT8_MAX, &digests[1]);
  if (status != 0 || digests[0] == digests[1])
    return status;
  weft_recorder.header->fault =
      (TraceFault){.message = "a result depends on an uninitialised variable"};
  return STATUS_FAULT;
}

static bool has_enough_calls(const TraceHeader *header) {
  return header->calls == header->wanted_calls ||
         (header->wanted_work && header->work >= header->wanted_work &&
          header->calls >= FEWEST_CALLS);
}

// Where nearly every call is too long, the function is more likely slow than endless.
static bool raises_step_limit(TraceHeader *header) {
  if (header->endless_calls < 4 * (header->calls + 1) || header->step_limit >= LARGEST_STEP_LIMIT)
    return false;
  header->step_limit *= 10;
  header->endless_calls = 0; // the limit was at fault, not those calls
  return true;
}

static void make_calls(TraceHeader *header, void **values) {
  Draw draw = draw_begin(header->seed);
  draw.has_tame_floats = header->wants_tame_floats;
  uint64_t *digests = weft_map(2 * sizeof *digests, -1), wasted_steps = 0;
  uint64_t attempts = (uint64_t)header->wanted_calls * ATTEMPTS_PER_CALL + SPARE_ATTEMPTS;
  TraceFault last_fault = {0};
  uint32_t supply = UNSIZED_LENGTH, starved_calls = 0;
  for (; attempts > 0 && wasted_steps < PATIENCE_STEPS && !has_enough_calls(header); attempts--) {
    bool kept[header->parameter_count];
    draw_arguments(&draw, values, supply, kept);
    int status = try_call(values, digests);
    if (status == STATUS_ENDLESS && raises_step_limit(header))
      status = try_call(values, digests);
    if (status == 0) {
      weft_record(values);
      continue;
    }
    last_fault = header->fault;
    withdraw_words(values, kept);
    starved_calls += status == STATUS_STARVED;
    if (starved_calls >= 8 * (header->calls + 1) && supply < LARGEST_SUPPLY) {
      supply *= SUPPLY_GROWTH;
      starved_calls = 0;
    }
    header->undefined_calls += status != STATUS_ENDLESS;
    header->endless_calls += status == STATUS_ENDLESS;
    wasted_steps += status == STATUS_ENDLESS ? header->step_limit : 0;
  }
  header->has_enough_calls =
      has_enough_calls(header) ||
      (header->calls >= FEWEST_CALLS && header->calls >= header->wanted_calls / 5);
  header->fault = header->has_enough_calls ? (TraceFault){0} : last_fault;
  weft_locate_fault();
}

// The linker starts the program here, even if the user's C has a main function.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming)
int __wrap_main(void) {
  TraceHeader *header = weft_recorder.header;
  void **values = weft_map(header->parameter_count * sizeof *values, -1);
  for (uint32_t index = 0; index < header->parameter_count; index++) {
    const TraceParameter *parameter = &header->parameters[index];
    values[index] =
        calloc(length_of(parameter), parameter->is_stream ? sizeof(WeftQueue) : parameter->size);
  }
  make_calls(header, values);
  return 0;
}
