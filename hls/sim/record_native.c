// Runs the natively compiled C and reads what it recorded (runtime/trace.h). The trace is a file
// without a name, so nothing is left of it however the run ends.
#include "sim/bench.h"
#include "sim/native_build.h"
#include "sim/record.h"
#include "sim/runtime/trace.h"
#include "support/number.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  DEFAULT_WORK = 1000000,
  RANDOM_STEP_LIMIT = 300000,        // at first; the program raises it for a slow function
  TESTBENCH_STEP_LIMIT = 1000000000, // in a call, or between two
  STEP_LIMITS_IN_A_RUN = 4,
  TESTBENCH_SECONDS = 120, // for one that waits, or spends its time in the C library
};

// --max-cycles says that a long run is meant.
static bool limits_whole_run(const Simulation *simulation) {
  return !native_draws_inputs(simulation) && !simulation->maximum_cycles;
}

static size_t header_size(const Interface *interface) {
  return sizeof(TraceHeader) + (interface->arguments.count + 1) * sizeof(TraceParameter);
}

static TraceParameter describe(Arena *arena, const Argument *argument) {
  _Static_assert((int)TRACE_WIDTH == MAXIMUM_WIDTH, "a member may be a single bit");
  TraceParameter parameter = {.size = argument->type.width ? argument->type.size : 0,
                              .length = argument->kind == ARGUMENT_ARRAY ? argument->length : 1,
                              .depth = argument->attachment.depth,
                              .is_stream = argument->kind == ARGUMENT_STREAM,
                              .is_probed = argument->is_probed,
                              .is_watched = native_watches(argument),
                              .is_in_order = argument_is_queued(argument),
                              .is_reference = argument->kind != ARGUMENT_SCALAR,
                              .is_written = argument->is_written,
                              .is_number = !argument->type.members.count};
  MemberVector members = type_members(arena, argument->type);
  OuterPortVector ports =
      argument->port ? argument_outer_ports(arena, argument) : (OuterPortVector){0};
  FOR_EACH (member, members)
    parameter.members[parameter.member_count++] =
        (TraceMember){(uint16_t)member->low, (uint16_t)member->width, member->is_signed,
                      member->is_float, (uint16_t)carried_width(ports, member)};
  snprintf(parameter.name, sizeof parameter.name, "%s", argument->name);
  return parameter;
}

static void list_variables(TraceHeader *header, const Program *program) {
  for (uint32_t index = 0; index < MIN(program->globals.count, TRACE_VARIABLES); index++) {
    TraceVariable *variable = &header->variables[header->variable_count++];
    snprintf(variable->name, sizeof variable->name, "%s", program->globals.items[index].symbol);
    variable->size = program->globals.items[index].size;
  }
}

static int begin_trace(Arena *arena, const Simulation *simulation) {
  const Interface *interface = simulation->program->graph->interface;
  size_t size = header_size(interface);
  TraceHeader *header = arena_allocate(arena, 1, size);
  header->seed = simulation->seed;
  header->wanted_calls = simulation->calls ? simulation->calls : DEFAULT_CALLS;
  header->wanted_work = simulation->calls ? 0 : DEFAULT_WORK;
  header->step_limit = native_draws_inputs(simulation) ? RANDOM_STEP_LIMIT : TESTBENCH_STEP_LIMIT;
  header->run_limit = limits_whole_run(simulation) ? STEP_LIMITS_IN_A_RUN * header->step_limit : 0;
  header->wants_tame_floats = simulation->source->reassociates;
  FOR_EACH (argument, interface->arguments)
    header->parameters[header->parameter_count++] = describe(arena, argument);
  header->parameters[header->parameter_count++] =
      describe(arena, &(Argument){.name = "the result", .type = interface->result});
  if (simulation->testbench)
    list_variables(header, simulation->program);
  int file = memfd_create("trace", 0);
  if (file < 0 || ftruncate(file, (off_t)size) != 0 || write(file, header, size) != (ssize_t)size ||
      setenv(TRACE_VARIABLE, text_format(arena, "%d", file), true) != 0)
    fail_at(NOWHERE, "cannot make a file for the calls: %s", strerror(errno));
  return file;
}

static const TraceHeader *end_trace(Arena *arena, int file, size_t *size) {
  *size = (size_t)lseek(file, 0, SEEK_END);
  TraceHeader *header = arena_allocate(arena, 1, *size);
  ASSERT(pread(file, header, *size, 0) == (ssize_t)*size);
  close(file);
  return header;
}

static Location fault_location(const TraceFault *fault, const Interface *interface) {
  bool is_known = fault->line && access(fault->file, R_OK) == 0;
  return is_known ? (Location){.file = fault->file, .line = fault->line} : interface->location;
}

static void check_random_run(const TraceHeader *header, const Interface *interface) {
  if (header->has_enough_calls)
    return;
  fail_at(fault_location(&header->fault, interface),
          "only %u of %u random calls of `%s` are defined and end; in the last one dropped, %s\n"
          "write a C file whose main calls `%s` on valid inputs, and give it with --testbench",
          header->calls, header->calls + header->undefined_calls + header->endless_calls,
          interface->name, header->fault.message, interface->name);
}

// Only a warning, since the design may never use what the testbench has put there.
static void warn_of_variables(const TraceHeader *header, const Program *program) {
  for (uint32_t index = 0; index < header->variable_count; index++)
    if (header->variables[index].changed_before)
      warn_at(program->globals.items[index].location,
              "the testbench changes `%s` before call %u, which the hardware cannot see\n"
              "a global variable lies inside the design: pass it as an argument",
              header->variables[index].name, header->variables[index].changed_before);
}

static void check_run(const TraceHeader *header, const Simulation *simulation, int status) {
  const Interface *interface = simulation->program->graph->interface;
  Location testbench = {.file = simulation->testbench};
  if (header->fault.message[0] && header->is_in_call)
    fail_at(fault_location(&header->fault, interface), "in call %u of `%s`, %s", header->calls + 1,
            interface->name, header->fault.message);
  if (header->is_in_call)
    fail_at(interface->location, "the program ended with status %d in call %u of `%s`", status,
            header->calls + 1, interface->name);
  if (native_draws_inputs(simulation) && status == 0) {
    check_random_run(header, interface);
    return;
  }
  if (header->fault.message[0])
    fail_at(header->fault.line ? fault_location(&header->fault, interface) : testbench,
            "outside `%s`, %s", interface->name, header->fault.message);
  bool returns_result = !simulation->testbench && header->calls == 1; // the top is main
  if (status != 0 && !returns_result)
    fail_at(testbench,
            "the testbench fails on the C itself, with exit status %d\n"
            "its main must return 0 when all is well",
            status);
  if (header->calls == 0)
    fail_at(testbench, "the testbench never calls `%s`", interface->name);
  warn_of_variables(header, simulation->program);
  if (header->has_shared_inputs)
    warn_at(testbench, "the testbench passes overlapping read-only arrays\n"
                       "in hardware each has a memory of its own, which here gets a copy");
}

static Recording read_calls(Arena *arena, const TraceHeader *header, size_t size,
                            const Interface *interface) {
  IndexVector sizes = {0};
  for (uint32_t index = 0; index <= interface->arguments.count; index++)
    PUSH(arena, &sizes, header->parameters[index].size);
  size_t start = header_size(interface);
  Recording recording = recording_read(arena, (const uint8_t *)header + start, size - start, sizes);
  recording.undefined_calls = header->undefined_calls;
  recording.endless_calls = header->endless_calls;
  recording.work = header->work;
  recording.most_work = header->most_work;
  return recording;
}

Recording record_native(Arena *arena, const Simulation *simulation, const char *directory) {
  Command command = {.shows_output = !simulation->hides_output,
                     .drops_output = simulation->hides_output,
                     .shows_errors = true,
                     .timeout_seconds = limits_whole_run(simulation) ? TESTBENCH_SECONDS : 0};
  command_add(arena, &command, native_build(arena, simulation, directory), NULL);
  int file = begin_trace(arena, simulation);
  setenv("ASAN_SYMBOLIZER_PATH", WEFT_LLVM_BINARIES "/llvm-symbolizer", false);
  CommandResult result = command_run(arena, &command);
  size_t size;
  const TraceHeader *header = end_trace(arena, file, &size);
  if (result.timed_out)
    fail_at((Location){.file = simulation->testbench},
            "the C has not ended after %d seconds; calls so far: %u\n" TRACE_IF_SLOW,
            TESTBENCH_SECONDS, header->calls);
  if (native_draws_inputs(simulation) && result.status != 0 && !header->fault.message[0])
    fail_at(NOWHERE, "the native program ended with status %d", result.status);
  check_run(header, simulation, result.status);
  Recording recording = read_calls(arena, header, size, simulation->program->graph->interface);
  recording.is_approximate = simulation->source->reassociates;
  if (recording.is_approximate && !simulation->hides_output)
    printf("--reassociate: outputs may differ by a relative %g if float, and %g if double\n",
           FLOAT_TOLERANCE, DOUBLE_TOLERANCE);
  return recording;
}
