// Co-simulation is two steps: record the calls of the source, then replay them against the Verilog
// or, in the built-in simulator, against the netlist.
#include "sim/sim.h"

#include "flow/deadlock.h"
#include "flow/verify.h"
#include "sim/bench.h"
#include "sim/diagnosis.h"
#include "sim/record.h"
#include "sim/replay.h"
#include "support/file.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

// A call may take this many cycles, and so many more for each step of the source.
enum { SPARE_CYCLES = 200000, CYCLES_PER_STEP = 32 };

// A step of the source may cost a pass through the longest block, each cycle of which may wait for
// a bus and then for the end of a stall.
static uint64_t cycle_limit(Arena *arena, const Simulation *simulation,
                            const Recording *recording) {
  const Interface *interface = simulation->design->graph->interface;
  uint32_t latency = 1, stalls = interface_can_stall(interface) ? simulation->stall_percent : 0;
  MasterVector masters = interface_masters(arena, interface);
  FOR_EACH (master, masters)
    latency = MAX(latency, master_latency(master));
  uint64_t cycles_per_step = MAX((uint32_t)CYCLES_PER_STEP, simulation->design->longest_block);
  cycles_per_step = cycles_per_step * latency * 100 / (100 - stalls);
  return simulation->maximum_cycles ? simulation->maximum_cycles
                                    : SPARE_CYCLES + cycles_per_step * recording->most_work;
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

void simulation_check(Arena *arena, const Simulation *simulation) {
  if (simulation->simulator != SIMULATOR_BUILTIN)
    replay_require_tools(arena, simulation);
  else if (simulation->writes_waveform || simulation->runs_netlist)
    fail_usage("%s needs a Verilog simulator\ngive --simulator verilator or --simulator icarus",
               simulation->runs_netlist ? "--netlist" : "--vcd");
}

const char *simulation_directory(Arena *arena, const Simulation *simulation) {
  return path_join(arena, simulation->directory,
                   text_format(arena, "%s_sim", simulation->program->graph->interface->module));
}

bool simulate(Arena *arena, const Simulation *simulation) {
  const char *directory = simulation_directory(arena, simulation);
  Recording recording =
      simulation->program->language == LANGUAGE_DOT
          ? record_graph(arena, simulation)
          : record_in_parts(arena, simulation, path_join(arena, directory, "build/native"));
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
                           : replay_in_verilog(arena, simulation, &recording, directory,
                                               cycle_limit(arena, simulation, &recording));
  if (failure.text)
    explain(arena, simulation, &recording, failure);
  return !failure.text;
}
