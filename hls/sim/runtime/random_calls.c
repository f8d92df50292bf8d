// Stands in for a testbench. Calls are first tried in forked processes, so that one on which the C
// is undefined or endless leaves no trace in static variables.
#include "draw.h"
#include "recorder.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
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
  CALLS_PER_TRIAL = 128, // since a fork costs more than most calls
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

// A forked process inherits this, and so draws the same calls as its parent will.
typedef struct {
  Draw draw;
  void **values;
  bool *kept; // for each stream, whether its first word is left from the call before
  uint32_t supply, starved_calls;
  uint32_t lookahead;              // the calls to try at once; few where most are in vain
  uint64_t attempts, wasted_steps; // that are left, and that endless calls have taken
} Caller;

// In shared memory.
typedef struct {
  uint32_t returned;
  uint64_t digests[CALLS_PER_TRIAL]; // of the results of those calls
} Trial;

static void draw_arguments(Caller *caller) {
  const TraceHeader *header = weft_recorder.header;
  draw_next_call(&caller->draw);
  for (uint32_t index = 0; index + 1 < header->parameter_count; index++) {
    const TraceParameter *parameter = &header->parameters[index];
    void *value = caller->values[index];
    if (parameter->is_stream)
      caller->kept[index] = draw_stream(&caller->draw, value, parameter, caller->supply);
    else
      draw_elements(&caller->draw, value, length_of(parameter), parameter);
  }
  caller->attempts--;
}

static bool has_enough_calls(uint32_t tried_calls) {
  const TraceHeader *header = weft_recorder.header;
  uint32_t calls = header->calls + tried_calls;
  uint64_t work = header->work + weft_recorder.trial_work;
  return calls == header->wanted_calls ||
         (header->wanted_work && work >= header->wanted_work && calls >= FEWEST_CALLS);
}

static _Noreturn void be_trial(Caller *caller, Trial *trial, uint32_t most) {
  int nowhere = open("/dev/null", O_WRONLY); // only calls that are kept may print
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  weft_recorder.is_trial = true;
  while (trial->returned < most && caller->attempts && !has_enough_calls(trial->returned)) {
    draw_arguments(caller);
    weft_record(caller->values);
    trial->digests[trial->returned++] = weft_recorder.digest;
  }
  _exit(0);
}

// Returns why a call did not return, or zero if all did.
static int run_trial(Caller *caller, Trial *trial, uint32_t most, uint8_t stack_paint) {
  weft_recorder.header->fault = (TraceFault){.message = "the C aborts"};
  trial->returned = 0;
  pid_t child = fork();
  if (child < 0)
    weft_fail(STATUS_FAULT, "cannot fork a process to try a call");
  if (child == 0) {
    weft_recorder.stack_paint = stack_paint;
    be_trial(caller, trial, most);
  }
  int status = 0;
  waitpid(child, &status, 0);
  bool has_returned = !weft_recorder.header->is_in_call && status == 0;
  weft_recorder.header->is_in_call = false;
  if (has_returned)
    return 0;
  status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_FAULT;
  return status == STATUS_ENDLESS || status == STATUS_STARVED ? status : STATUS_FAULT;
}

typedef struct {
  uint32_t sound_calls;
  int status; // of the call after those, or zero
  TraceFault fault;
} Outlook;

// A result that changes with the stack's earlier contents comes from an uninitialised variable.
static Outlook try_calls(Caller *caller, Trial trials[2]) {
  Outlook outlook = {.status = run_trial(caller, &trials[0], caller->lookahead, 0)};
  outlook.fault = weft_recorder.header->fault;
  if (!trials[0].returned)
    return outlook;
  int status = run_trial(caller, &trials[1], trials[0].returned, UINT8_MAX);
  uint32_t alike = 0;
  while (alike < trials[1].returned && trials[0].digests[alike] == trials[1].digests[alike])
    alike++;
  caller->lookahead =
      alike < trials[0].returned ? alike + 1 : MIN(2 * caller->lookahead, CALLS_PER_TRIAL);
  if (alike < trials[1].returned)
    return (Outlook){
        alike, STATUS_FAULT, {.message = "a result depends on an uninitialised variable"}};
  if (alike < trials[0].returned)
    return (Outlook){alike, status, weft_recorder.header->fault};
  outlook.sound_calls = alike;
  return outlook;
}

// Where nearly every call is too long, the function is more likely slow than endless.
static bool raises_step_limit(TraceHeader *header) {
  if (header->endless_calls < 4 * (header->calls + 1) || header->step_limit >= LARGEST_STEP_LIMIT)
    return false;
  header->step_limit *= 10;
  header->endless_calls = 0; // the limit was at fault, not those calls
  return true;
}

static void drop_call(Caller *caller, TraceHeader *header, int status) {
  draw_arguments(caller);
  for (uint32_t index = 0; index < header->parameter_count; index++)
    if (header->parameters[index].is_stream) // the words that were drawn were never on offer
      ((WeftQueue *)caller->values[index])->tail = caller->kept[index];
  caller->starved_calls += status == STATUS_STARVED;
  if (caller->starved_calls >= 8 * (header->calls + 1) && caller->supply < LARGEST_SUPPLY) {
    caller->supply *= SUPPLY_GROWTH;
    caller->starved_calls = 0;
  }
  header->undefined_calls += status != STATUS_ENDLESS;
  header->endless_calls += status == STATUS_ENDLESS;
  caller->wasted_steps += status == STATUS_ENDLESS ? header->step_limit : 0;
}

static void make_calls(Caller *caller, TraceHeader *header) {
  Trial *trials = weft_map(2 * sizeof *trials, -1);
  TraceFault last_fault = {0};
  while (caller->attempts && caller->wasted_steps < PATIENCE_STEPS && !has_enough_calls(0)) {
    Outlook outlook = try_calls(caller, trials);
    for (; outlook.sound_calls; outlook.sound_calls--) {
      draw_arguments(caller);
      weft_record(caller->values);
    }
    if (!outlook.status || (outlook.status == STATUS_ENDLESS && raises_step_limit(header)))
      continue;
    last_fault = outlook.fault;
    drop_call(caller, header, outlook.status);
  }
  header->has_enough_calls = has_enough_calls(0) || (header->calls >= FEWEST_CALLS &&
                                                     header->calls >= header->wanted_calls / 5);
  header->fault = header->has_enough_calls ? (TraceFault){0} : last_fault;
  weft_locate_fault();
}

// The linker starts the program here, even if the user's C has a main function.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming)
int __wrap_main(void) {
  TraceHeader *header = weft_recorder.header;
  Caller caller = {.draw = draw_begin(header->seed),
                   .values = calloc(header->parameter_count, sizeof(void *)),
                   .kept = calloc(header->parameter_count, sizeof(bool)),
                   .supply = UNSIZED_LENGTH,
                   .lookahead = CALLS_PER_TRIAL,
                   .attempts =
                       ((uint64_t)header->wanted_calls * ATTEMPTS_PER_CALL) + SPARE_ATTEMPTS};
  caller.draw.has_tame_floats = header->wants_tame_floats;
  for (uint32_t index = 0; index < header->parameter_count; index++) {
    const TraceParameter *parameter = &header->parameters[index];
    caller.values[index] =
        calloc(length_of(parameter), parameter->is_stream ? sizeof(WeftQueue) : parameter->size);
  }
  make_calls(&caller, header);
  return 0;
}
