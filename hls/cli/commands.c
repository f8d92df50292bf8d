// What each command does: it strings the stages together, and holds no logic of theirs.
#include "cli/commands.h"

#include "cli/compare.h"
#include "cli/dependencies.h"
#include "cli/explore.h"
#include "cli/graph.h"
#include "cli/input.h"
#include "flow/budget.h"
#include "flow/clock.h"
#include "flow/constraints.h"
#include "flow/tasks.h"
#include "report/measurement.h"
#include "report/picture_kinds.h"
#include "report/pragmas.h"
#include "rtl/verilog.h"
#include "shell/driver.h"
#include "support/file.h"
#include "support/text.h"
#include "synth/closure.h"
#include "synth/integration.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Settings settings;
  Input input;
  StringVector dependencies; // only for --depfile
  Design design;
} Build;

typedef struct {
  const Request *request;
  const char *module;
  OutputSet *set;
  StringVector paths;
} Outputs;

static void note_output(Outputs *outputs, const char *name) {
  Arena *arena = outputs->request->arena;
  PUSH(arena, &outputs->paths, path_join(arena, outputs->request->directory, name));
}

static FILE *add_output(Outputs *outputs, const char *suffix) {
  const char *name = text_format(outputs->request->arena, "%s%s", outputs->module, suffix);
  note_output(outputs, name);
  return outputs_add(outputs->set, name);
}

static void write_outputs(const Request *request, const Build *build, const Report *report) {
  Arena *arena = request->arena;
  const Design *design = report->design;
  const Library *library = report->settings->library;
  Outputs outputs = {.request = request,
                     .module = design_top(design)->module,
                     .set = outputs_begin(arena, request->directory)};
  FILE *verilog = add_output(&outputs, ".v");
  FILE *json = add_output(&outputs, ".json");
  report_print_files(verilog, json, add_output(&outputs, ".html"), report);
  if (request->wants_figures)
    comparison_print_figures(arena, add_output(&outputs, FIGURES_SUFFIX), report);
  if (request->wants_constraints)
    constraints_print(add_output(&outputs, constraints_extension(library)), report->settings);
  if (request->wants_template)
    instance_template_print(add_output(&outputs, ".veo"), design_top(design));
  if (request->wants_wrapper)
    wrapper_print(arena, add_output(&outputs, "_wrapper.v"), design, library);
  StringVector headers = driver_write(arena, outputs.set, design->graph->interface);
  FOR_EACH (header, headers)
    note_output(&outputs, *header);
  StringVector products = outputs.paths;
  if (request->wants_depfile)
    depfile_print(add_output(&outputs, ".d"), products, build->dependencies, &request->source);
  outputs_commit(outputs.set);

  warn_of_unmet_pragmas(arena, report);
  report_print_summary(stdout, report);
  const char *last = POP(&outputs.paths);
  printf("wrote %s and %s\n", text_join(arena, outputs.paths, ", "), last);
}

static Design design_within_constraints(const Request *request, const Input *input,
                                        const Settings *settings) {
  Design design = synthesize_program(request->arena, &input->program, settings);
  const char *breach = design_find_breach(request->arena, &design, settings);
  Location file = {.file = input->source.files.items[0]};
  Area area = design.cost.area;
  if (budget_excess(area, budget_limits(settings)) > 0)
    breach = budget_find_breach(request->arena, settings,
                                budget_nearest(request->arena, &input->program, settings, area));
  if (breach)
    fail_at(file, "%s", breach);
  if (design.tasks && design.tasks->deadlock)
    warn_at(design.graph->interface->location, "the tasks will deadlock: %s",
            design.tasks->deadlock);
  budget_warn_of_device(request->arena, settings, area, file);
  return design;
}

// The settings are those that it already has.
static void build_design(const Request *request, Build *build) {
  build->input = read_input(request, &build->settings);
  if (request->wants_depfile)
    build->dependencies = find_dependencies(request);
  build->design = design_within_constraints(request, &build->input, &build->settings);
}

// Without a measurement, the estimate must meet the clock.
static Report build_by_estimate(const Request *request, Build *build) {
  build_design(request, build);
  require_clock(request->arena, &build->input.program, &build->settings, &build->design);
  return (Report){&build->input.program, &build->settings, &build->design, NULL};
}

static void build_destroy(Build *build) {
  design_destroy(&build->design);
  graph_destroy(build->input.program.graph);
}

static int run_build(const Request *request) {
  Build build = {.settings = load_settings(request)};
  Report report = build_by_estimate(request, &build);
  write_outputs(request, &build, &report);
  build_destroy(&build);
  return EXIT_SUCCESS;
}

static int run_sim(const Request *request) {
  Build build = {.settings = load_settings(request)};
  Simulation simulation = request->simulation;
  simulation.source = &build.input.source;
  simulation.program = &build.input.program;
  simulation.settings = &build.settings;
  simulation.design = &build.design;
  simulation.directory = request->directory;
  simulation_check(request->arena, &simulation);

  Report report = build_by_estimate(request, &build);
  write_outputs(request, &build, &report);
  fflush(stdout); // the summary is worth reading while the simulator compiles
  bool agrees = simulate(request->arena, &simulation);
  build_destroy(&build);
  return agrees ? EXIT_SUCCESS : EXIT_INPUT;
}

static int run_synth(const Request *request) {
  Arena *arena = request->arena;
  Build build = {.settings = load_settings(request)};
  const Settings *settings = &build.settings;
  measure_check_library(arena, settings->library);
  measure_require_tools(arena, settings->library);
  build_design(request, &build);
  const Program *program = &build.input.program;
  const char *directory = path_join(
      arena, request->directory, text_format(arena, "%s_synth", program->graph->interface->module));
  Measurement measurement = measure_design(arena, &build.design, settings, directory);
  if (request->closes_timing)
    close_timing(arena, program, settings, directory, &build.design, &measurement);

  Report report = {program, settings, &build.design, &measurement};
  write_outputs(request, &build, &report);
  report_require_closure(arena, &report, request->closes_timing);
  build_destroy(&build);
  return EXIT_SUCCESS;
}

static int run_graph(const Request *request) {
  graph_check_options(request);
  if (!graph_needs_design(&request->picture)) {
    draw_source(request);
    return EXIT_SUCCESS;
  }
  Build build = {.settings = load_settings(request)};
  Report report = build_by_estimate(request, &build);
  const TaskDesign *tasks = build.design.tasks;
  if (tasks && !picture_kinds[request->picture.kind].shows_all_tasks) {
    printf("of the design's tasks, this shows the slowest: %s\n",
           tasks->system->tasks.items[tasks->bottleneck].name);
    report = report_of_part(&report, tasks->bottleneck);
  }
  draw_design(request, &report);
  build_destroy(&build);
  return EXIT_SUCCESS;
}

const Subcommand command_table[] = {
    {"build", run_build, OPTIONS_DESIGN | OPTIONS_BUILD,
     "Compile C or a data-flow graph to Verilog and a report",
     "fir.c --clock 5 --units mul=2 -o out"},
    {"sim", run_sim, OPTIONS_DESIGN | OPTIONS_BUILD | OPTIONS_SIMULATION,
     "Build, then co-simulate the Verilog against the source", "fir.c --testbench fir_tb.c --vcd"},
    {"synth", run_synth, OPTIONS_DESIGN | OPTIONS_BUILD | OPTIONS_SYNTHESIS,
     "Build, then measure area and timing with Yosys and nextpnr",
     "fir.c --target ice40 --clock 20 --close-timing"},
    {"compare", run_compare, OPTIONS_DESIGN | OPTIONS_COMPARISON,
     "Tabulate schedulers, goals, targets or saved reports",
     "diffeq.dot --target textbook --units mul=2,alu=1"},
    {"explore", run_explore, OPTIONS_DESIGN | OPTIONS_EXPLORATION,
     "Find the Pareto front of area against time", "fir.c --synth -o front"},
    {"graph", run_graph, OPTIONS_DESIGN | OPTIONS_GRAPH,
     "Draw the code, the schedule, the datapath or the controller",
     "gcd.c --kind cdfg --open all --format svg"},
    {0},
};
