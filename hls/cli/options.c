// One row for each option, and a function that checks its value and enters it in the request.
#include "cli/options.h"

#include "cli/graph.h"
#include "flow/flow.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wordexp.h>

#define SHORTEST_CLOCK_NS 0.1
#define LONGEST_CLOCK_NS 100000.0
#define LONGEST_LATENCY 1000000
#define WIDEST_UNROLLING 256
#define MOST_JOBS 400 // each holds two files open
#define LONGEST_ARRAY_SIDE 1024
#define MOST_POINTS 1000
#define MOST_STALL_PERCENT 95
#define DEEPEST_STACK (1 << 20)
#define LARGEST_HEAP (1 << 24)

static uint64_t whole_number(OptionValue value, uint64_t least, uint64_t most) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(value.text, &end, 10);
  if (!isdigit((unsigned char)*value.text) || *end || errno || number < least || number > most)
    fail_usage("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
               value.option->name, least, most, value.text);
  return number;
}

static void set_top(Request *request, OptionValue value) { request->source.top = value.text; }

static void set_directory(Request *request, OptionValue value) { request->directory = value.text; }

static void add_compiler_flag(Request *request, OptionValue value) {
  PUSH(request->arena, &request->source.compiler_flags,
       text_format(request->arena, "%s%s", value.option->name, value.text));
}

static void set_reassociate(Request *request, OptionValue value) {
  (void)value;
  request->source.reassociates = true;
}

static void set_stack_depth(Request *request, OptionValue value) {
  request->source.stack_depth = (uint32_t)whole_number(value, 1, DEEPEST_STACK);
}

static void set_heap_size(Request *request, OptionValue value) {
  request->source.heap_size = (uint32_t)whole_number(value, 1, LARGEST_HEAP);
}

static void set_profile(Request *request, OptionValue value) {
  request->source.profile = value.text;
}

static void set_schedule(Request *request, OptionValue value) {
  request->source.network.schedule = request->source.systolic.schedule = value.text;
}

static void set_projection(Request *request, OptionValue value) {
  request->source.systolic.projection = value.text;
}

static void set_basis(Request *request, OptionValue value) {
  request->source.systolic.basis = value.text;
}

static void set_array(Request *request, OptionValue value) {
  char *columns = text_copy(request->arena, value.text, strlen(value.text));
  OptionValue rows = {value.option, strsep(&columns, "xX"), 0};
  value.text = columns;
  request->source.systolic.rows = (uint32_t)whole_number(rows, 1, LONGEST_ARRAY_SIDE);
  request->source.systolic.columns =
      columns ? (uint32_t)whole_number(value, 1, LONGEST_ARRAY_SIDE) : 0;
}

static void set_processors(Request *request, OptionValue value) {
  request->source.network.processors = (uint32_t)whole_number(value, 1, MOST_PROCESSORS);
}

static void set_assumption(Request *request, OptionValue value) {
  request->source.network.assumption = (Assumption)value.choice;
}

static void set_target(Request *request, OptionValue value) { request->target = value.text; }

static void set_device(Request *request, OptionValue value) {
  request->device = value.text;
  request->settings.names_device = true;
}

static void set_clock(Request *request, OptionValue value) {
  char *end;
  double period = strtod(value.text, &end);
  bool is_in_range = period >= SHORTEST_CLOCK_NS && period <= LONGEST_CLOCK_NS;
  if (!is_in_range || (*end && strcasecmp(end, "ns") != 0))
    fail_usage("--clock takes a period from %g to %g ns, not '%s'\nfor 200 MHz, say --clock 5",
               SHORTEST_CLOCK_NS, LONGEST_CLOCK_NS, value.text);
  request->settings.clock = (Picoseconds)lround(period * 1000);
}

static void set_goal(Request *request, OptionValue value) {
  request->settings.goal = (Goal)value.choice;
}

static const char *scheduler_name(uint32_t index) {
  return index < SCHEDULER_COUNT ? scheduler_table[index].name : NULL;
}

static void set_scheduler(Request *request, OptionValue value) {
  request->settings.scheduling.scheduler = (SchedulerKind)value.choice;
}

static void set_latency(Request *request, OptionValue value) {
  request->settings.scheduling.deadline = (uint32_t)whole_number(value, 1, LONGEST_LATENCY);
}

static void set_unroll(Request *request, OptionValue value) {
  request->settings.unroll = (uint32_t)whole_number(value, 1, WIDEST_UNROLLING);
}

static void set_pipeline(Request *request, OptionValue value) {
  (void)value;
  request->settings.scheduling.pipelines = true;
}

static void set_style(Request *request, OptionValue value) {
  request->settings.style = (Style)value.choice;
}

// A list of NAME=COUNT pairs.
typedef struct {
  const char *const *names;
  uint32_t name_count;
  const char *noun, *plural, *form, *example;
} PairSyntax;

// Takes the next pair off `rest`. Returns the index of its name, and leaves its count in `value`.
static uint32_t next_pair(Arena *arena, const PairSyntax *syntax, char **rest, OptionValue *value) {
  const char *option = value->option->name;
  char *count = strsep(rest, ",");
  const char *name = strsep(&count, "=");
  if (!count)
    fail_usage("%s takes %s pairs, not '%s'\nfor example, %s %s", option, syntax->form, name,
               option, syntax->example);
  value->text = count;
  name += strspn(name, " ");
  StringVector names = {0};
  for (uint32_t index = 0; index < syntax->name_count; index++) {
    if (strcasecmp(name, syntax->names[index]) == 0)
      return index;
    PUSH(arena, &names, syntax->names[index]);
  }
  fail_usage("unknown %s '%s' in %s\nthe %s are %s", syntax->noun, name, option, syntax->plural,
             text_join(arena, names, ", "));
}

static void set_units(Request *request, OptionValue value) {
  const PairSyntax syntax = {unit_class_names + UNIT_ALU,
                             UNIT_CLASS_COUNT - UNIT_ALU,
                             "class",
                             "classes",
                             "CLASS=COUNT",
                             "mul=2,alu=3"};
  for (char *rest = text_copy(request->arena, value.text, strlen(value.text)); rest;) {
    UnitClass unit = UNIT_ALU + next_pair(request->arena, &syntax, &rest, &value);
    request->settings.unit_limits[unit] = (uint32_t)whole_number(value, 1, UINT32_MAX);
  }
}

static void set_budget(Request *request, OptionValue value) {
  const PairSyntax syntax = {area_names,  AREA_RESOURCES,   "resource",
                             "resources", "RESOURCE=COUNT", "lut=2000,dsp=4"};
  Settings *settings = &request->settings;
  if (!settings->has_budget)
    settings->budget = UNLIMITED_AREA;
  settings->has_budget = true;
  for (char *rest = text_copy(request->arena, value.text, strlen(value.text)); rest;) {
    uint32_t resource = next_pair(request->arena, &syntax, &rest, &value);
    *area_part(&settings->budget, resource) = (double)whole_number(value, 0, UINT32_MAX);
  }
}

static void set_dump_stage(Request *request, OptionValue value) {
  request->settings.dump_after = flow_stage_name(value.choice);
}

static void set_verify(Request *request, OptionValue value) {
  (void)value;
  request->settings.verifies = true;
}

static void set_plan_seed(Request *request, OptionValue value) {
  request->settings.plan_seed = whole_number(value, 1, UINT64_MAX);
}

static void set_help(Request *request, OptionValue value) {
  (void)value;
  request->wants_help = true;
}

static void set_testbench(Request *request, OptionValue value) {
  request->simulation.testbench = value.text;
}

static const char *simulator_name(uint32_t index) {
  return (const char *[]){[SIMULATOR_VERILATOR] = "verilator",
                          [SIMULATOR_ICARUS] = "icarus",
                          [SIMULATOR_BUILTIN] = "builtin",
                          NULL}[index];
}

static void set_simulator(Request *request, OptionValue value) {
  request->simulation.simulator = (Simulator)value.choice;
}

static void set_seed(Request *request, OptionValue value) {
  request->simulation.seed = whole_number(value, 0, UINT64_MAX);
}

static void set_calls(Request *request, OptionValue value) {
  request->simulation.calls = (uint32_t)whole_number(value, 1, UINT32_MAX);
}

static void set_maximum_cycles(Request *request, OptionValue value) {
  request->simulation.maximum_cycles = whole_number(value, 1, UINT64_MAX);
}

static void set_stalls(Request *request, OptionValue value) {
  request->simulation.stall_percent = (uint32_t)whole_number(value, 0, MOST_STALL_PERCENT);
}

static void set_netlist(Request *request, OptionValue value) {
  (void)value;
  request->simulation.runs_netlist = true;
}

static void set_waveform(Request *request, OptionValue value) {
  (void)value;
  request->simulation.writes_waveform = true;
}

static void set_constraints(Request *request, OptionValue value) {
  (void)value;
  request->wants_constraints = true;
}

static void set_template(Request *request, OptionValue value) {
  (void)value;
  request->wants_template = true;
}

static void set_wrapper(Request *request, OptionValue value) {
  (void)value;
  request->wants_wrapper = true;
}

static void set_depfile(Request *request, OptionValue value) {
  (void)value;
  request->wants_depfile = true;
}

static void set_close_timing(Request *request, OptionValue value) {
  (void)value;
  request->closes_timing = true;
}

static void set_figures(Request *request, OptionValue value) {
  (void)value;
  request->wants_figures = true;
}

static const char *comparison_name(uint32_t index) {
  return (const char *[]){[BY_SCHEDULER] = "scheduler",
                          [BY_GOAL] = "goal",
                          [BY_TARGET] = "target",
                          [BY_STYLE] = "style",
                          NULL}[index];
}

static void set_comparison(Request *request, OptionValue value) {
  request->compares_by = (ComparisonKind)value.choice;
}

static const char *comparison_form_name(uint32_t index) {
  return (const char *[]){
      [FORM_TABLE] = "table", [FORM_CSV] = "csv", [FORM_JSON] = "json", [FORM_CHART] = "svg", NULL}
      [index];
}

static void set_comparison_form(Request *request, OptionValue value) {
  request->comparison_form = (ComparisonForm)value.choice;
}

static void set_points(Request *request, OptionValue value) {
  request->exploration.most_points = (uint32_t)whole_number(value, 1, MOST_POINTS);
}

static void set_jobs(Request *request, OptionValue value) {
  request->exploration.jobs = (uint32_t)whole_number(value, 1, MOST_JOBS);
}

static void set_launcher(Request *request, OptionValue value) {
  wordexp_t split;
  if (wordexp(value.text, &split, WRDE_NOCMD) != 0 || !split.we_wordc)
    fail_usage("--launcher takes a program and its arguments, not '%s'\n"
               "close each quote; for a pipe, a redirection or $(...), write a script",
               value.text);
  StringVector words = {0};
  for (size_t index = 0; index < split.we_wordc; index++)
    PUSH(request->arena, &words, text_format(request->arena, "%s", split.we_wordv[index]));
  wordfree(&split);
  request->exploration.launcher = words;
}

static void set_synth(Request *request, OptionValue value) {
  (void)value;
  request->exploration.synthesizes = true;
}

static void set_picture_kind(Request *request, OptionValue value) {
  request->picture.kind = value.choice;
}

static void set_picture_format(Request *request, OptionValue value) {
  request->picture.format = value.choice;
}

static void set_slice(Request *request, OptionValue value) { request->picture.slice = value.text; }

static void add_opened_block(Request *request, OptionValue value) {
  PUSH(request->arena, &request->picture.opened, value.text);
}

static void set_optimized(Request *request, OptionValue value) {
  (void)value;
  request->picture.is_optimized = true;
}

const Option option_table[] = {
    {"--top", "NAME", OPTIONS_DESIGN, set_top,
     .help = "the top function and the module's name, if not the only candidate or a graph's "
             "file name"},
    {"-o", "DIR", OPTIONS_BUILD | OPTIONS_EXPLORATION | OPTIONS_GRAPH, set_directory,
     "where the outputs go", .preset = "weft-out"},
    {"-I", "DIR", OPTIONS_DESIGN, add_compiler_flag, .help = "search DIR for C headers"},
    {"-D", "NAME[=VALUE]", OPTIONS_DESIGN, add_compiler_flag,
     .help = "define a C macro, or bind a parameter of recurrences"},
    {"--reassociate", NULL, OPTIONS_DESIGN, set_reassociate,
     .help = "let floating-point sums and products be reordered, which changes their rounding"},
    {"--stack-depth", "N", OPTIONS_DESIGN, set_stack_depth,
     "how deep recursion may go, where weft cannot tell", .preset = "512"},
    {"--heap-size", "BYTES", OPTIONS_DESIGN, set_heap_size, "the size of the pool behind malloc",
     .preset = "32768"},
    {"--target", "TARGET", OPTIONS_DESIGN, set_target,
     "xc7, ecp5, ice40, textbook or a library file", .preset = "xc7",
     .suggestions = "xc7 ecp5 ice40 textbook"},
    {"--clock", "NS", OPTIONS_DESIGN, set_clock,
     .help = "the clock period in nanoseconds, if not the target's own (10 for xc7)"},
    {"--optimize", "GOAL", OPTIONS_DESIGN, set_goal, "what to favour", .preset = "balanced",
     .choice = goal_name},
    {"--units", "CLASS=N,...", OPTIONS_DESIGN, set_units,
     .help = "use at most N function units of a class, as in mul=2,alu=3"},
    {"--unroll", "N", OPTIONS_DESIGN, set_unroll,
     .help = "make N copies of each hot loop body, by unrolling or jamming; 1 for none"},
    {"--scheduler", "NAME",
     OPTIONS_BUILD | OPTIONS_COMPARISON | OPTIONS_EXPLORATION | OPTIONS_GRAPH, set_scheduler,
     "the scheduler", .preset = "auto", .choice = scheduler_name},
    {"--latency", "N", OPTIONS_DESIGN, set_latency,
     .help = "finish each block within N steps, on the cheapest units"},
    {"--pipeline", NULL, OPTIONS_DESIGN, set_pipeline,
     .help = "pipeline loops under a named scheduler too"},
    {"--style", "STYLE", OPTIONS_DESIGN, set_style, "the kind of circuit", .preset = "static",
     .choice = style_name},
    {"--profile", "TESTBENCH", OPTIONS_DESIGN, set_profile,
     .help = "measure branches, loops and recursion with a testbench, and favour the likely paths"},
    {"--schedule", "TEXT", OPTIONS_DESIGN, set_schedule,
     .help = "the schedule of an actor network, as in 'A(2B(2C))', or of recurrences"},
    {"--array", "RxC", OPTIONS_DESIGN, set_array,
     .help = "fold a systolic array onto R rows of C cells, or onto a line of R"},
    {"--projection", "VECTOR", OPTIONS_DESIGN, set_projection,
     .help = "the direction along which points share a cell of a systolic array, as in 0,0,1"},
    {"--basis", "TEXT", OPTIONS_DESIGN, set_basis,
     .help = "the change of basis from a recurrence's indices to time and space"},
    {"--processors", "N", OPTIONS_DESIGN, set_processors,
     .help = "run an actor network on N shared datapaths"},
    {"--assume", "COUNT", OPTIONS_DESIGN, set_assumption,
     "what the schedule on those datapaths takes a run-time count to be", .preset = "best",
     .choice = assumption_name},
    {"--device", "PART", OPTIONS_DESIGN, set_device,
     .help = "the part to fit in, if not the target's first"},
    {"--budget", "RESOURCE=N,...", OPTIONS_DESIGN, set_budget,
     .help = "use at most N of lut, ff, dsp or bram, as in lut=2000,dsp=4"},
    {"--constraints", NULL, OPTIONS_BUILD, set_constraints,
     .help = "also write the clock constraint, as TOP.xdc, TOP.lpf or TOP.pcf"},
    {"--template", NULL, OPTIONS_BUILD, set_template,
     .help = "also write an instantiation template, TOP.veo"},
    {"--wrapper", NULL, OPTIONS_BUILD, set_wrapper,
     .help = "also write TOP_wrapper.v, which holds the array arguments' RAMs"},
    {"--depfile", NULL, OPTIONS_BUILD, set_depfile,
     .help = "also write TOP.d, which tells make what the outputs depend on"},
    {"--figures", NULL, OPTIONS_BUILD, set_figures,
     .help = "also write TOP.figures.json, the design's row in a comparison"},
    {"--dump-after", "STAGE", OPTIONS_BUILD, set_dump_stage, "print the IR after a stage",
     .choice = flow_stage_name},
    {"--verify", NULL, OPTIONS_DESIGN, set_verify,
     .help = "check the compiler's work at each stage"},
    {"--plan-seed", "N", OPTIONS_BUILD, set_plan_seed,
     .help = "to test the compiler: transform loops at random, not for the goal"},
    {"--testbench", "FILE", OPTIONS_SIMULATION, set_testbench,
     .help = "a C file whose main calls the top function, in place of random inputs"},
    {"--simulator", "NAME", OPTIONS_SIMULATION, set_simulator, "the simulator",
     .preset = "verilator", .choice = simulator_name},
    {"--seed", "N", OPTIONS_SIMULATION, set_seed, "the seed of the random inputs", .preset = "1"},
    {"--calls", "N", OPTIONS_SIMULATION, set_calls, .help = "how many calls to simulate"},
    {"--max-cycles", "N", OPTIONS_SIMULATION, set_maximum_cycles,
     .help = "fail a call that takes more cycles than this"},
    {"--stalls", "PERCENT", OPTIONS_SIMULATION, set_stalls,
     "how often streams, handshakes and buses keep the design waiting", .preset = "30"},
    {"--netlist", NULL, OPTIONS_SIMULATION, set_netlist,
     .help = "simulate the netlist that Yosys synthesises"},
    {"--vcd", NULL, OPTIONS_SIMULATION, set_waveform, .help = "write a waveform"},
    {"--close-timing", NULL, OPTIONS_SYNTHESIS, set_close_timing,
     .help = "if the clock is missed, schedule more tightly until it is met"},
    {"--by", "WHAT", OPTIONS_COMPARISON, set_comparison, "what differs from row to row",
     .preset = "scheduler", .choice = comparison_name},
    {"--format", "FORMAT", OPTIONS_COMPARISON | OPTIONS_EXPLORATION, set_comparison_form,
     "what to print", .preset = "table", .choice = comparison_form_name},
    {"--points", "N", OPTIONS_EXPLORATION, set_points, "build at most N points", .preset = "40"},
    {"--synth", NULL, OPTIONS_EXPLORATION, set_synth, .help = "measure the front with Yosys"},
    {"--jobs", "N", OPTIONS_EXPLORATION, set_jobs,
     .help = "build N points at a time, if not one on each core"},
    {"--launcher", "COMMAND", OPTIONS_EXPLORATION, set_launcher,
     .help = "put COMMAND before that of each point, as in 'srun -n1'"},
    {"--kind", "KIND", OPTIONS_GRAPH, set_picture_kind, "what to draw", .preset = "dfg",
     .choice = graph_kind_name},
    {"--format", "FORMAT", OPTIONS_GRAPH, set_picture_format, "the picture's format",
     .preset = "dot", .choice = graph_format_name},
    {"--slice", "NAME", OPTIONS_GRAPH, set_slice,
     .help = "draw only what feeds a variable, a version of one, an output or return"},
    {"--open", "BLOCK", OPTIONS_GRAPH, add_opened_block,
     .help = "draw a block of the cdfg, or all, as its data-flow graph"},
    {"--optimized", NULL, OPTIONS_GRAPH, set_optimized,
     .help = "draw the code as it is scheduled, not as it is written"},
    {"--help", NULL, OPTIONS_DESIGN, set_help, .help = "print this help"},
    {0},
};

StringVector option_choices(Arena *arena, const Option *option) {
  StringVector choices = {0};
  while (option->choice && option->choice(choices.count))
    PUSH(arena, &choices, option->choice(choices.count));
  return choices;
}

static uint32_t find_choice(Arena *arena, const Option *option, const char *text) {
  StringVector choices = option_choices(arena, option);
  for (uint32_t index = 0; index < choices.count; index++)
    if (strcasecmp(text, choices.items[index]) == 0)
      return index;
  fail_usage("unknown value '%s' for %s\nit takes %s", text, option->name,
             text_join(arena, choices, ", "));
}

static void check_value(const Option *option, const char *text) {
  if (!text || !*text)
    fail_usage("%s needs a value\nsay %s %s", option->name, option->name, option->value_name);
}

void option_apply(Request *request, const Option *option, const char *text) {
  if (option->value_name)
    check_value(option, text);
  uint32_t choice = option->choice ? find_choice(request->arena, option, text) : 0;
  option->apply(request, (OptionValue){option, text, choice});
}

bool request_gives(const Request *request, const char *name) {
  FOR_EACH (given, request->given)
    if (strcmp(given->name, name) == 0)
      return true;
  return false;
}
