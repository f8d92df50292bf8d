// Co-simulation is two steps that meet in a text file: record the calls of the source, then replay
// them against the Verilog, through the same Makefile that is left for the user. The
// built-in simulator replays them on the netlist instead.
#include "sim/sim.h"

#include "flow/deadlock.h"
#include "flow/verify.h"
#include "sim/deadlock_watch.h"
#include "sim/diagnosis.h"
#include "sim/mapped_design.h"
#include "sim/record.h"
#include "sim/runtime_files.h"
#include "sim/split_recording.h"
#include "sim/testbench.h"
#include "support/number.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
  // A call may take this many cycles, and so many more for each step of the source.
  SPARE_CYCLES = 200000,
  CYCLES_PER_STEP = 32,
  OPTIMISED_WORK = 4000000, // from here on, optimising Verilator's C++ saves more than it costs
};

static uint32_t stall_percent(const Simulation *simulation) {
  return interface_can_stall(simulation->design->graph->interface) ? simulation->stall_percent : 0;
}

// A step of the source may cost a pass through the longest block, each cycle of which may wait for
// a bus and then for the end of a stall.
static uint64_t cycle_limit(Arena *arena, const Simulation *simulation,
                            const Recording *recording) {
  uint32_t latency = 1;
  MasterVector masters = interface_masters(arena, simulation->design->graph->interface);
  FOR_EACH (master, masters)
    latency = MAX(latency, master_latency(master));
  uint64_t cycles_per_step = MAX((uint32_t)CYCLES_PER_STEP, simulation->design->longest_block);
  cycles_per_step = cycles_per_step * latency * 100 / (100 - stall_percent(simulation));
  return simulation->maximum_cycles ? simulation->maximum_cycles
                                    : SPARE_CYCLES + cycles_per_step * recording->most_work;
}

static bool reset_restores_state(const Graph *graph) {
  FOR_EACH (memory, graph->memories)
    if (memory->kind == MEMORY_STATIC && !memory->is_scalar && !memory->is_read_only)
      return false;
  return true;
}

static void write_replay(Arena *arena, const Simulation *simulation, const Recording *recording,
                         const char *directory) {
  const Interface *interface = simulation->design->graph->interface;
  Bench bench = bench_plan(arena, interface, recording, !simulation->runs_netlist);
  if (simulation->design->tasks && bench.sees_inside)
    bench.watch = deadlock_watch_text(arena, simulation->design);
  const char *design = simulation->runs_netlist ? write_mapped_design(arena, simulation, directory)
                                                : text_format(arena, "../%s.v", interface->module);
  OutputSet *outputs = outputs_begin(arena, directory);
  write_testbench(outputs_add(outputs, "testbench.v"), &bench);
  write_vectors(outputs_add(outputs, "vectors.txt"), &bench,
                cycle_limit(arena, simulation, recording));
  add_embedded_files(outputs, "rtl_templates/weft_sim_*.v");
  fprintf(outputs_add(outputs, "Makefile"),
          "DESIGN = %s\nSEED = %" PRIu64 "\nSTALLS = %u\nRESET =%s\n\n%s", design,
          (simulation->seed % INT32_MAX) + 1, stall_percent(simulation),
          stall_percent(simulation) && reset_restores_state(simulation->program->graph) ? " 1" : "",
          embedded_text("hls/sim/runtime/Makefile"));
  add_embedded_files(outputs, "hls/sim/runtime/main.cpp");
  outputs_commit(outputs);
}

static CommandResult replay(Arena *arena, const Simulation *simulation, const Recording *recording,
                            const char *directory) {
  Command command = {.package = "make", .directory = directory};
  unsetenv("MAKEFLAGS"); // of a make that runs weft
  command_add(arena, &command, "make", "--silent", "--no-print-directory", "--jobs=3",
              simulation->simulator == SIMULATOR_ICARUS ? "icarus" : "verilator", NULL);
  if (recording->work >= OPTIMISED_WORK)
    command_add(arena, &command, "OPTIMIZE=-O1", NULL);
  if (simulation->writes_waveform)
    command_add(arena, &command, "VCD=build/waveform.vcd", NULL);
  return command_run(arena, &command);
}

static void keep_waveform(Arena *arena, const Simulation *simulation, const char *directory) {
  const char *path = text_format(arena, "%s/%s.vcd", simulation->directory,
                                 simulation->design->graph->interface->module);
  if (rename(text_format(arena, "%s/build/waveform.vcd", directory), path) != 0)
    fail_at(NOWHERE, "cannot write %s: %s", path, strerror(errno));
  printf("waveform: %s\n", path);
}

// The testbench's verdict and all that follows it; NULL if it gave none.
static const char *find_verdict(const char *output) {
  const char *failure = strstr(output, "FAIL: ");
  return failure ? failure : strstr(output, "PASS: ");
}

// Reads the call and the word from a verdict such as "FAIL: call 3: to[2] is 5 (0x5), expected".
static Difference read_failure(const char *verdict, const Interface *interface,
                               uint32_t call_count) {
  static const char opening[] = "FAIL: call ";
  Difference failure = {.text = verdict, .call = call_count - 1};
  if (strncmp(verdict, opening, strlen(opening)) != 0)
    return failure;
  char *rest;
  uint64_t call = strtoull(verdict + strlen(opening), &rest, 10);
  failure.call = (uint32_t)MIN(MAX(call, 1), call_count) - 1;
  const char *name = rest + strspn(rest, ": ");
  size_t length = strcspn(name, "[. ");
  for (uint32_t i = 0; i <= interface->arguments.count && strstr(name, ", expected "); i++) {
    const char *port =
        i < interface->arguments.count ? interface->arguments.items[i].port : RESULT_NAME;
    if (strlen(port) == length && strncmp(port, name, length) == 0) {
      failure.is_in_word = true;
      failure.word =
          (OutputWord){i, name[length] == '[' ? strtoull(name + length + 1, NULL, 10) : 0};
    }
  }
  return failure;
}

static Difference run_verilog(Arena *arena, const Simulation *simulation,
                              const Recording *recording, const char *directory) {
  write_replay(arena, simulation, recording, directory);
  CommandResult result = replay(arena, simulation, recording, directory);
  const char *verdict = find_verdict(result.output);
  if (!verdict) {
    fprintf(stderr, "%s%s", result.output, result.errors);
    fail_at(NOWHERE, "the simulator did not finish the testbench in %s", directory);
  }
  if (strstr(verdict, DEADLOCK))
    verdict = deadlock_watch_explain(arena, simulation->design, verdict);
  fputs(verdict, stdout);
  if (simulation->writes_waveform)
    keep_waveform(arena, simulation, directory);
  printf("testbench: %s (rerun it there with `make verilator` or `make icarus`)\n", directory);
  if (result.status == 0 && strncmp(verdict, "PASS", strlen("PASS")) == 0)
    return (Difference){0};
  return read_failure(verdict, simulation->design->graph->interface, recording->calls.count);
}

static NetlistTrial netlist_trial(Arena *arena, const Simulation *simulation,
                                  const Recording *recording) {
  return design_trial(simulation->design, cycle_limit(arena, simulation, recording),
                      simulation->stall_percent);
}

static Difference run_builtin(Arena *arena, const Simulation *simulation,
                              const Recording *recording) {
  NetlistTrial trial = netlist_trial(arena, simulation, recording);
  uint32_t count = recording->calls.count;
  CycleCounts cycles;
  Difference failure = netlist_check(
      arena, &trial, recording_behaviour(arena, recording, trial.interface, count), &cycles);
  if (failure.text)
    printf("FAIL: call %u: %s\n", failure.call + 1, failure.text);
  else
    printf("PASS: %u %s\ncycles: total %" PRIu64 ", min %" PRIu64 ", max %" PRIu64 ", calls %u\n",
           count, count == 1 ? "call agrees" : "calls agree", cycles.total, cycles.fewest,
           cycles.most, count);
  return failure;
}

static void explain(Arena *arena, const Simulation *simulation, const Recording *recording,
                    Difference failure) {
  if (strstr(failure.text, DEADLOCK))
    return;
  if (strstr(failure.text, "no ap_done"))
    printf("if the call is only slow, raise --max-cycles\n");
  if (strstr(failure.text, "ap_error is high")) {
    printf("the stack or the heap ran out; raise --stack-depth or --heap-size\n");
    return;
  }
  fflush(stdout); // the replays may take a while
  NetlistTrial trial = netlist_trial(arena, simulation, recording);
  diagnose(stdout, simulation, &trial,
           recording_behaviour(arena, recording, trial.interface, failure.call + 1), failure);
}

void simulation_check_options(const Simulation *simulation) {
  if (simulation->simulator == SIMULATOR_BUILTIN &&
      (simulation->writes_waveform || simulation->runs_netlist))
    fail_usage("%s needs a Verilog simulator\ngive --simulator verilator or --simulator icarus",
               simulation->runs_netlist ? "--netlist" : "--vcd");
}

bool simulate(Arena *arena, const Simulation *simulation) {
  const char *directory = text_format(arena, "%s/%s_sim", simulation->directory,
                                      simulation->design->graph->interface->module);
  Recording recording =
      simulation->program->language == LANGUAGE_DOT
          ? record_graph(arena, simulation)
          : record_in_parts(arena, simulation, text_format(arena, "%s/build/native", directory));
  if (recording.undefined_calls || recording.endless_calls)
    printf("dropped random calls: %u undefined, %u endless\n", recording.undefined_calls,
           recording.endless_calls);
  if (simulation->testbench && simulation->calls && simulation->calls < recording.calls.count) {
    printf("replaying the first %u of the testbench's %u calls\n", simulation->calls,
           recording.calls.count);
    recording.calls.count = simulation->calls;
  }
  Difference failure = simulation->simulator == SIMULATOR_BUILTIN
                           ? run_builtin(arena, simulation, &recording)
                           : run_verilog(arena, simulation, &recording, directory);
  if (failure.text)
    explain(arena, simulation, &recording, failure);
  return !failure.text;
}
