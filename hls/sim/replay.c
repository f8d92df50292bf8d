#include "sim/replay.h"

#include "flow/deadlock.h"
#include "sim/deadlock_watch.h"
#include "sim/mapped_design.h"
#include "sim/runtime_files.h"
#include "sim/testbench.h"
#include "sim/verdict.h"
#include "support/text.h"
#include "support/tool.h"
#include "synth/yosys.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define WAVEFORM "build/waveform.vcd"

enum { OPTIMISED_WORK = 4000000 }; // from here on, optimising the C++ saves more than it costs

void replay_require_tools(Arena *arena, const Simulation *simulation) {
  if (simulation->runs_netlist) {
    family_load(arena, simulation->settings->library);
    yosys_require(arena);
  }
  program_require(arena, "make", "make");
  if (simulation->simulator == SIMULATOR_ICARUS) {
    program_require(arena, "iverilog", "iverilog");
    return;
  }
  program_require(arena, "verilator", "verilator");
  const char *compiler = getenv("CXX");
  program_require(arena, compiler ? text_split(arena, compiler, " ").items[0] : "g++", "g++");
  if (!program_find(arena, NULL, "ccache"))
    warn_at(NOWHERE, "without ccache, Verilator's library is compiled again for each design\n"
                     "install it: sudo apt-get install ccache");
}

static bool reset_restores_state(const Graph *graph) {
  FOR_EACH (memory, graph->memories)
    if (memory->kind == MEMORY_STATIC && !memory->is_scalar && !memory->is_read_only)
      return false;
  return true;
}

static void write_replay(Arena *arena, const Simulation *simulation, const Recording *recording,
                         const char *directory, uint64_t cycle_limit) {
  const Interface *interface = simulation->design->graph->interface;
  Bench bench = bench_plan(arena, interface, recording, !simulation->runs_netlist);
  if (simulation->design->tasks && bench.sees_inside)
    bench.watch = deadlock_watch_text(arena, simulation->design);
  const char *design = simulation->runs_netlist ? write_mapped_design(arena, simulation, directory)
                                                : text_format(arena, "../%s.v", interface->module);
  uint32_t stalls = interface_can_stall(interface) ? simulation->stall_percent : 0;
  OutputSet *outputs = outputs_begin(arena, directory);
  write_testbench(outputs_add(outputs, "testbench.v"), &bench);
  write_vectors(outputs_add(outputs, "vectors.txt"), &bench, cycle_limit);
  add_embedded_files(outputs, "rtl_templates/weft_sim_*.v");
  fprintf(outputs_add(outputs, "Makefile"),
          "DESIGN = %s\nSEED = %" PRIu64 "\nSTALLS = %u\nRESET =%s\n\n%s", design,
          (simulation->seed % INT32_MAX) + 1, stalls,
          stalls && reset_restores_state(simulation->program->graph) ? " 1" : "",
          embedded_text("hls/sim/runtime/Makefile"));
  add_embedded_files(outputs, "hls/sim/runtime/main.cpp");
  outputs_commit(outputs);
}

static CommandResult run_make(Arena *arena, const Simulation *simulation,
                              const Recording *recording, const char *directory) {
  Command command = {.package = "make", .directory = directory};
  unsetenv("MAKEFLAGS"); // of a make that runs weft
  command_add(arena, &command, "make", "--silent", "--no-print-directory", "--jobs=2",
              simulation->simulator == SIMULATOR_ICARUS ? "icarus" : "verilator", NULL);
  if (recording->work >= OPTIMISED_WORK)
    command_add(arena, &command, "OPTIMIZE=-O1", NULL);
  if (simulation->writes_waveform)
    command_add(arena, &command, "VCD=" WAVEFORM, NULL);
  return tool_run(arena, command, (const char *[]){"build/verilated", WAVEFORM, NULL});
}

static void keep_waveform(Arena *arena, const Simulation *simulation, const char *directory) {
  const char *module = simulation->design->graph->interface->module;
  const char *path = path_join(arena, simulation->directory, text_format(arena, "%s.vcd", module));
  if (rename(path_join(arena, directory, WAVEFORM), path) != 0)
    fail_at(NOWHERE, "cannot write %s: %s", path, strerror(errno));
  printf("waveform: %s\n", path);
}

Difference replay_in_verilog(Arena *arena, const Simulation *simulation, const Recording *recording,
                             const char *directory, uint64_t cycle_limit) {
  write_replay(arena, simulation, recording, directory, cycle_limit);
  CommandResult result = run_make(arena, simulation, recording, directory);
  const char *verdict = find_verdict(result.output);
  if (!verdict) {
    path_remove(path_join(arena, directory, WAVEFORM));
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
