// One row for each option, and a function for each that does more than set one member.
#include "cli/options.h"

#include "cli/graph.h"
#include "cli/option_values.h"
#include "flow/flow.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <wordexp.h>

#define SHORTEST_CLOCK_NS 0.1
#define LONGEST_CLOCK_NS 100000.0

enum {
  LONGEST_LATENCY = 1000000,
  WIDEST_UNROLLING = 256,
  MOST_JOBS = 400, // each holds two files open
  LONGEST_ARRAY_SIDE = 1024,
  MOST_POINTS = 1000,
  MOST_STALL_PERCENT = 95,
  DEEPEST_STACK = 1 << 20,
  LARGEST_HEAP = 1 << 24,
};

static void add_compiler_flag(Request *request, const Option *option, const char *text) {
  PUSH(request->arena, &request->source.compiler_flags,
       text_format(request->arena, "%s%s", option->name, text));
}

static void set_array(Request *request, const Option *option, const char *text) {
  char *columns = text_copy(request->arena, text, strlen(text));
  request->source.systolic.rows = (uint32_t)read_count(option, strsep(&columns, "xX"));
  request->source.systolic.columns = columns ? (uint32_t)read_count(option, columns) : 0;
}

static void set_clock(Request *request, const Option *option, const char *text) {
  char *end;
  double period = strtod(text, &end);
  bool is_in_range = period >= SHORTEST_CLOCK_NS && period <= LONGEST_CLOCK_NS;
  if (!is_in_range || (*end && strcasecmp(end, "ns") != 0))
    fail_usage("%s takes a period from %g to %g ns, not '%s'\nfor 200 MHz, say --clock 5",
               option->name, SHORTEST_CLOCK_NS, LONGEST_CLOCK_NS, text);
  request->settings.clock = (Picoseconds)lround(period * 1000);
}

static void set_units(Request *request, const Option *option, const char *text) {
  const PairSyntax syntax = {unit_class_names + UNIT_ALU,
                             UNIT_CLASS_COUNT - UNIT_ALU,
                             "class",
                             "classes",
                             "CLASS=COUNT",
                             "mul=2,alu=3"};
  PairVector pairs = read_pairs(request->arena, option, text, &syntax);
  FOR_EACH (pair, pairs)
    request->settings.unit_limits[UNIT_ALU + pair->name] = pair->count;
}

static void set_budget(Request *request, const Option *option, const char *text) {
  const PairSyntax syntax = {area_names,  AREA_RESOURCES,   "resource",
                             "resources", "RESOURCE=COUNT", "lut=2000,dsp=4"};
  Settings *settings = &request->settings;
  if (!settings->has_budget)
    settings->budget = UNLIMITED_AREA;
  settings->has_budget = true;
  PairVector pairs = read_pairs(request->arena, option, text, &syntax);
  FOR_EACH (pair, pairs)
    *area_part(&settings->budget, pair->name) = pair->count;
}

static void set_launcher(Request *request, const Option *option, const char *text) {
  wordexp_t split;
  if (wordexp(text, &split, WRDE_NOCMD) != 0 || !split.we_wordc)
    fail_usage("%s takes a program and its arguments, not '%s'\n"
               "close each quote; for a pipe, a redirection or $(...), write a script",
               option->name, text);
  StringVector words = {0};
  for (size_t index = 0; index < split.we_wordc; index++)
    PUSH(request->arena, &words, text_format(request->arena, "%s", split.we_wordv[index]));
  wordfree(&split);
  request->exploration.launcher = words;
}

static void add_opened_block(Request *request, const Option *option, const char *text) {
  (void)option;
  PUSH(request->arena, &request->picture.opened, text);
}

static const char *scheduler_name(uint32_t index) {
  return index < SCHEDULER_COUNT ? scheduler_table[index].name : NULL;
}

static const char *simulator_name(uint32_t index) {
  return (const char *[]){[SIMULATOR_VERILATOR] = "verilator",
                          [SIMULATOR_ICARUS] = "icarus",
                          [SIMULATOR_BUILTIN] = "builtin",
                          NULL}[index];
}

static const char *comparison_name(uint32_t index) {
  return (const char *[]){[BY_SCHEDULER] = "scheduler",
                          [BY_GOAL] = "goal",
                          [BY_TARGET] = "target",
                          [BY_STYLE] = "style",
                          NULL}[index];
}

static const char *comparison_form_name(uint32_t index) {
  return (const char *[]){
      [FORM_TABLE] = "table", [FORM_CSV] = "csv", [FORM_JSON] = "json", [FORM_CHART] = "svg", NULL}
      [index];
}

const Option option_table[] = {
    {"--top", "NAME", OPTIONS_DESIGN,
     "the top function and the module's name, if not the only candidate or a graph's file name",
     TEXT(source.top)},
    {"-o", "DIR", OPTIONS_BUILD | OPTIONS_EXPLORATION | OPTIONS_GRAPH, "where the outputs go",
     PATH(directory), .preset = "weft-out"},
    {"-I", "DIR", OPTIONS_DESIGN, "search DIR for C headers", .apply = add_compiler_flag},
    {"-D", "NAME[=VALUE]", OPTIONS_DESIGN, "define a C macro, or bind a parameter of recurrences",
     .apply = add_compiler_flag},
    {"--reassociate", NULL, OPTIONS_DESIGN,
     "let floating-point sums and products be reordered, which changes their rounding",
     FLAG(source.reassociates)},
    {"--stack-depth", "N", OPTIONS_DESIGN, "how deep recursion may go, where weft cannot tell",
     COUNT(source.stack_depth, 1, DEEPEST_STACK), .preset = "512"},
    {"--heap-size", "BYTES", OPTIONS_DESIGN, "the size of the pool behind malloc",
     COUNT(source.heap_size, 1, LARGEST_HEAP), .preset = "32768"},
    {"--target", "TARGET", OPTIONS_DESIGN, "xc7, ecp5, ice40, textbook or a library file",
     TEXT(target), .preset = "xc7", .suggestions = "xc7 ecp5 ice40 textbook"},
    {"--clock", "NS", OPTIONS_DESIGN,
     "the clock period in nanoseconds, if not the target's own (10 for xc7)", .apply = set_clock},
    {"--optimize", "GOAL", OPTIONS_DESIGN, "what to favour", CHOICE(settings.goal, goal_name),
     .preset = "balanced"},
    {"--units", "CLASS=N,...", OPTIONS_DESIGN,
     "use at most N function units of a class, as in mul=2,alu=3", .apply = set_units, .least = 1,
     .most = UINT32_MAX},
    {"--unroll", "N", OPTIONS_DESIGN,
     "make N copies of each hot loop body, by unrolling or jamming; 1 for none",
     COUNT(settings.unroll, 1, WIDEST_UNROLLING)},
    {"--scheduler", "NAME", OPTIONS_DESIGN, "the scheduler",
     CHOICE(settings.scheduling.scheduler, scheduler_name), .preset = "auto"},
    {"--latency", "N", OPTIONS_DESIGN, "finish each block within N steps, on the cheapest units",
     COUNT(settings.scheduling.deadline, 1, LONGEST_LATENCY)},
    {"--pipeline", NULL, OPTIONS_DESIGN, "pipeline loops under a named scheduler too",
     FLAG(settings.scheduling.pipelines)},
    {"--style", "STYLE", OPTIONS_DESIGN, "the kind of circuit", CHOICE(settings.style, style_name),
     .preset = "static"},
    {"--profile", "TESTBENCH", OPTIONS_DESIGN,
     "measure branches, loops and recursion with a testbench, and favour the likely paths",
     PATH(source.profile)},
    {"--schedule", "TEXT", OPTIONS_DESIGN,
     "the schedule of an actor network, as in 'A(2B(2C))', or of recurrences",
     TEXT(source.schedule)},
    {"--array", "RxC", OPTIONS_DESIGN,
     "fold a systolic array onto R rows of C cells, or onto a line of R", .apply = set_array,
     .least = 1, .most = LONGEST_ARRAY_SIDE},
    {"--projection", "VECTOR", OPTIONS_DESIGN,
     "the direction along which points share a cell of a systolic array, as in 0,0,1",
     TEXT(source.systolic.projection)},
    {"--basis", "TEXT", OPTIONS_DESIGN,
     "the change of basis from a recurrence's indices to time and space",
     TEXT(source.systolic.basis)},
    {"--processors", "N", OPTIONS_DESIGN, "run an actor network on N shared datapaths",
     COUNT(source.network.processors, 1, MOST_PROCESSORS)},
    {"--assume", "COUNT", OPTIONS_DESIGN,
     "what the schedule on those datapaths takes a run-time count to be",
     CHOICE(source.network.assumption, assumption_name), .preset = "best"},
    {"--device", "PART", OPTIONS_DESIGN, "the part to fit in, if not the target's first",
     TEXT(device)},
    {"--budget", "RESOURCE=N,...", OPTIONS_DESIGN,
     "use at most N of lut, ff, dsp or bram, as in lut=2000,dsp=4", .apply = set_budget,
     .most = UINT32_MAX},
    {"--constraints", NULL, OPTIONS_BUILD,
     "also write the clock constraint, as TOP.xdc, TOP.lpf or TOP.pcf", FLAG(wants_constraints)},
    {"--template", NULL, OPTIONS_BUILD, "also write an instantiation template, TOP.veo",
     FLAG(wants_template)},
    {"--wrapper", NULL, OPTIONS_BUILD,
     "also write TOP_wrapper.v, which holds the array arguments' RAMs", FLAG(wants_wrapper)},
    {"--depfile", NULL, OPTIONS_BUILD,
     "also write TOP.d, which tells make what the outputs depend on", FLAG(wants_depfile)},
    {"--figures", NULL, OPTIONS_BUILD,
     "also write TOP.figures.json, the design's row in a comparison", FLAG(wants_figures)},
    {"--dump-after", "STAGE", OPTIONS_BUILD, "print the IR after a stage",
     TEXT(settings.dump_after), .choice = flow_stage_name},
    {"--verify", NULL, OPTIONS_DESIGN, "check the compiler's work at each stage",
     FLAG(settings.verifies)},
    {"--plan-seed", "N", OPTIONS_BUILD,
     "to test the compiler: transform loops at random, not for the goal",
     LONG_COUNT(settings.plan_seed, 1)},
    {"--testbench", "FILE", OPTIONS_SIMULATION,
     "a C file whose main calls the top function, in place of random inputs",
     PATH(simulation.testbench)},
    {"--simulator", "NAME", OPTIONS_SIMULATION, "the simulator",
     CHOICE(simulation.simulator, simulator_name), .preset = "verilator"},
    {"--seed", "N", OPTIONS_SIMULATION, "the seed of the random inputs",
     LONG_COUNT(simulation.seed, 0), .preset = "1"},
    {"--calls", "N", OPTIONS_SIMULATION, "how many calls to simulate",
     COUNT(simulation.calls, 1, UINT32_MAX)},
    {"--max-cycles", "N", OPTIONS_SIMULATION, "fail a call that takes more cycles than this",
     LONG_COUNT(simulation.maximum_cycles, 1)},
    {"--stalls", "PERCENT", OPTIONS_SIMULATION,
     "how often streams, handshakes and buses keep the design waiting",
     COUNT(simulation.stall_percent, 0, MOST_STALL_PERCENT), .preset = "30"},
    {"--netlist", NULL, OPTIONS_SIMULATION, "simulate the netlist that Yosys synthesises",
     FLAG(simulation.runs_netlist)},
    {"--vcd", NULL, OPTIONS_SIMULATION, "write a waveform", FLAG(simulation.writes_waveform)},
    {"--close-timing", NULL, OPTIONS_SYNTHESIS,
     "if the clock is missed, schedule more tightly until it is met", FLAG(closes_timing)},
    {"--by", "WHAT", OPTIONS_COMPARISON, "what differs from row to row",
     CHOICE(compares_by, comparison_name), .preset = "scheduler"},
    {"--format", "FORMAT", OPTIONS_COMPARISON | OPTIONS_EXPLORATION, "what to print",
     CHOICE(comparison_form, comparison_form_name), .preset = "table"},
    {"--points", "N", OPTIONS_EXPLORATION, "build at most N points",
     COUNT(exploration.most_points, 1, MOST_POINTS), .preset = "40"},
    {"--synth", NULL, OPTIONS_EXPLORATION, "measure the front with Yosys",
     FLAG(exploration.synthesizes)},
    {"--jobs", "N", OPTIONS_EXPLORATION, "build N points at a time, if not one on each core",
     COUNT(exploration.jobs, 1, MOST_JOBS)},
    {"--launcher", "COMMAND", OPTIONS_EXPLORATION,
     "put COMMAND before that of each point, as in 'srun -n1'", .apply = set_launcher},
    {"--kind", "KIND", OPTIONS_GRAPH, "what to draw", CHOICE(picture.kind, graph_kind_name),
     .preset = "dfg"},
    {"--format", "FORMAT", OPTIONS_GRAPH, "the picture's format",
     CHOICE(picture.format, graph_format_name), .preset = "dot"},
    {"--slice", "NAME", OPTIONS_GRAPH,
     "draw only what feeds a variable, a version of one, an output or return", TEXT(picture.slice)},
    {"--open", "BLOCK", OPTIONS_GRAPH, "draw a block of the cdfg, or all, as its data-flow graph",
     .apply = add_opened_block},
    {"--optimized", NULL, OPTIONS_GRAPH, "draw the code as it is scheduled, not as it is written",
     FLAG(picture.is_optimized)},
    {"--help", NULL, OPTIONS_DESIGN, "print this help", FLAG(wants_help)},
    {0},
};
