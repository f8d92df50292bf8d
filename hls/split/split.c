// Decides whether to split at all, runs the steps, and says what became of the pragmas.
#include "analysis/stream_variables.h"
#include "flow/stages.h"
#include "split/window.h"
#include "support/text.h"

#include <math.h>

static bool has_directive(const Interface *interface, DirectiveKind kind) {
  FOR_EACH_DIRECTIVE (directive, interface->directives, kind)
    return true;
  return false;
}

static bool has_stream_variable(const Graph *graph) {
  FOR_EACH (memory, graph->memories)
    if (memory_is_stream_variable(memory))
      return true;
  return false;
}

static bool is_asked_for(const Graph *graph) {
  return has_stream_variable(graph) || has_directive(graph->interface, DIRECTIVE_DATAFLOW) ||
         has_directive(graph->interface, DIRECTIVE_STREAM);
}

static const char *find_obstacle(Arena *arena, const Graph *graph) {
  const Interface *interface = graph->interface;
  if (graph->is_verbatim)
    return "this target schedules the code as written";
  if (interface->may_fail)
    return "the program may run out of stack or heap";
  if (interface->call_interval)
    return "the function is one pipeline";
  FOR_EACH (argument, interface->arguments)
    if (argument->is_volatile && !argument_is_queued(argument))
      return text_format(arena, "the accesses of the volatile '%s' must keep their order",
                         argument->name);
  return NULL;
}

// Whoever steers the one design by hand expects to get it.
static bool leaves_choice(const Graph *graph, const Settings *settings) {
  enum { MOST_NODES = 1500 };
  static const DirectiveKind steering[] = {DIRECTIVE_ALLOCATION, DIRECTIVE_ARRAY_PARTITION,
                                           DIRECTIVE_BIND_STORAGE, DIRECTIVE_RESOURCE,
                                           DIRECTIVE_LOOP_FLATTEN};
  for (size_t index = 0; index < COUNT_OF(steering); index++)
    if (has_directive(graph->interface, steering[index]))
      return false;
  return settings->goal != GOAL_AREA && !settings_limit_units(settings) &&
         !scheduler_is_named(&settings->scheduling) && !settings->scheduling.deadline &&
         !settings->unroll && !settings->dump_after && !settings->plan_seed &&
         graph->nodes.count <= MOST_NODES && graph->blocks.count > 2;
}

static const char *find_shape_fault(Arena *arena, const Graph *graph) {
  LoopForest forest = loops_find(arena, graph);
  PostDominators after = post_dominators_find(arena, graph);
  if (!forest.is_reducible)
    return "a loop has several entries, or a function is shared";
  FOR_EACH (block, forest.dominators.order)
    if (!block_can_return(&after, *block))
      return "a loop never ends\nmake its body the function, with ap_ctrl_none";
  uint32_t count = find_nest_loops(arena, &forest).count;
  return count < 2            ? "it holds no two loops that could be tasks"
         : count > MOST_NESTS ? "it has more than the limit of 64 loop nests"
                              : NULL;
}

static bool loads_variable(const Graph *graph, const Loop *loop) {
  FOR_EACH (block, loop->blocks)
    FOR_EACH (id, graph_block(graph, *block)->nodes)
      if (node_opcode(graph, *id) == OP_LOAD && !node_channel(graph, *id) &&
          memory_may_link(graph_memory(graph, graph_node(graph, *id)->attribute)))
        return true;
  return false;
}

// The short loops within a stencil are unrolled, so that each load finds its word in one place.
static Plan plan_unrolling(Arena *arena, const Graph *graph, const Settings *settings) {
  enum { WIDEST_STENCIL = 7 };
  LoopForest forest = loops_find(arena, graph);
  Plan plan = {NEW_ARRAY(arena, LoopPlan, forest.loops.count + 1),
               .loop_count = forest.loops.count + 1};
  LoopVector nests = find_nest_loops(arena, &forest);
  FOR_EACH (loop, forest.loops) {
    const LoopFacts *facts = loop_facts(graph, *loop);
    uint32_t depth = 0; // within its nest
    for (uint32_t nest = 1; nest < nests.count; nest++)
      if (loop_contains(&forest, nests.items[nest], (*loop)->header))
        depth = (*loop)->depth - nests.items[nest]->depth;
    bool is_stencil = depth > 1 && facts->trip_count && facts->trip_count <= WIDEST_STENCIL &&
                      settings->goal != GOAL_AREA;
    if (facts->identity < plan.loop_count)
      plan.loops[facts->identity].unroll = !depth || !loads_variable(graph, *loop) ? 1
                                           : is_stencil                            ? UNROLL_FULLY
                                                                                   : 0;
  }
  return plan;
}

static void begin_splitter(Splitter *splitter) {
  Arena *scratch = splitter->scratch;
  splitter->outline = outline_program(scratch, splitter->graph);
  uint32_t count = splitter->outline.nests.count;
  splitter->accesses = accesses_by_memory(scratch, &splitter->outline.forest);
  splitter->memory_count = splitter->graph->memories.count;
  splitter->leaders = NEW_ARRAY(scratch, NestId, count);
  splitter->ties = NEW_ARRAY(scratch, const char *, count);
  splitter->traces = NEW_ARRAY(scratch, Trace *, count);
  splitter->sweeps = NEW_ARRAY(scratch, Sweep, count);
}

// A guess that costs nothing. Only the estimate of a built design decides.
static bool may_pay(const Splitter *splitter) {
  const double least_work = 200, most_work = 1 << 21, least_gain = 1.3;
  double all = 0, longest = 0;
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++) {
    if (!loop_facts(splitter->graph, splitter->outline.nests.items[nest].loop)->trip_count)
      return false;
    all += likely_work(splitter, nest);
    longest = fmax(longest, likely_work(splitter, nest));
  }
  return all >= least_work && all <= most_work && all >= least_gain * longest;
}

static bool is_worth_going_on(const Splitter *splitter) {
  return count_tasks(splitter) > 1 && (splitter->is_asked || may_pay(splitter));
}

typedef struct {
  ArrayRoute *array;
  StreamRoute *stream;
} Route;

// Returns false if it has joined tasks instead.
static bool plan_routes(Splitter *splitter, Route *routes) {
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++)
    splitter->sweeps[nest] = (Sweep){0};
  for (MemoryId id = 0; id < splitter->memory_count; id++) {
    const Memory *memory = graph_memory(splitter->graph, id);
    if (memory_may_link(memory) && !(memory->channel ? plan_stream(splitter, id, &routes[id].stream)
                                                     : plan_array(splitter, id, &routes[id].array)))
      return false;
  }
  return true;
}

static TaskSystem *make_system(Splitter *splitter) {
  Route *routes = NEW_ARRAY(splitter->scratch, Route, splitter->memory_count);
  group_nests(splitter);
  do
    if (!is_worth_going_on(splitter))
      return NULL;
  while (!plan_routes(splitter, routes));
  splitter->system = NEW(splitter->arena, TaskSystem);
  splitter->system->interface = splitter->graph->interface;
  splitter->is_read_by_two = NEW_ARRAY(splitter->scratch, bool, splitter->memory_count);
  for (MemoryId id = 0; id < splitter->memory_count; id++)
    splitter->is_read_by_two[id] = graph_memory(splitter->graph, id)->kind == MEMORY_ARGUMENT &&
                                   has_several_users(splitter, id);
  begin_sweeps(splitter);
  for (MemoryId id = 0; id < splitter->memory_count; id++)
    if (routes[id].array)
      build_array(splitter, routes[id].array);
    else if (routes[id].stream)
      build_stream(splitter, routes[id].stream);
  slice_tasks(splitter);
  prepare_depths(splitter);
  return splitter->system;
}

static DirectiveOutcome judge_scope(const Splitter *splitter, const Directive *directive) {
  uint64_t tasks = 0;
  const char *tie = NULL;
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++)
    if (dataflow_encloses(splitter->graph, directive, splitter->outline.nests.items[nest].loop)) {
      tie = tie || !tasks ? tie : splitter->ties[nest];
      tasks |= UINT64_C(1) << leader_of(splitter, nest);
    }
  int count = __builtin_popcountll(tasks);
  if (count > 1)
    return (DirectiveOutcome){true, text_format(splitter->arena, "%d tasks%s%s", count,
                                                tie ? "; two loops are one, since " : "",
                                                tie ? tie : "")};
  for (NestId nest = 0; tasks && !tie && nest < splitter->outline.nests.count; nest++)
    tie = tasks >> leader_of(splitter, nest) & 1 ? splitter->ties[nest] : NULL;
  return (DirectiveOutcome){false,
                            text_format(splitter->arena, "DATAFLOW is not met: %s%s",
                                        tie ? "its loops are one task, since " : "",
                                        tie ? tie : "it holds no two loops that could be tasks")};
}

static void judge_directives(const Splitter *splitter, const Interface *interface,
                             const char *obstacle) {
  DirectiveOutcome *outcome = splitter->outcomes;
  FOR_EACH (directive, interface->directives) {
    if (directive->kind == DIRECTIVE_DATAFLOW && obstacle)
      outcome->note = text_format(splitter->arena, "DATAFLOW is not met: %s", obstacle);
    else if (directive->kind == DIRECTIVE_DATAFLOW)
      *outcome = judge_scope(splitter, directive);
    else if (directive->kind == DIRECTIVE_STREAM && !outcome->note)
      outcome->note = text_format(
          splitter->arena, "STREAM is not met: '%s' %s", directive->variable.name,
          directive->variable.is_parameter
              ? "is a parameter\nname the variable where it is declared, or use INTERFACE"
              : "does not pass from one task to another, so it gets no FIFO");
    outcome++;
  }
}

// Returns what keeps the graph from being split, or NULL.
static const char *prepare_graph(Splitter *splitter, const Graph *source,
                                 const Settings *settings) {
  Flow flow = {.settings = settings, .target = settings_target(settings)};
  Arena *arena = splitter->arena;
  Graph *graph = graph_rewrite(source, rewrite_unchanged, NULL);
  graph = flow_run_stage(arena, &flow, graph, &(Plan){0}, "promote");
  splitter->graph = graph = flow_run_stage(arena, &flow, graph, &(Plan){0}, "if-convert");
  const char *fault = find_shape_fault(splitter->scratch, graph);
  if (fault)
    return fault;
  if (drop_repeated_guards(splitter->scratch, graph))
    graph = graph_tidy(graph);
  Plan plan = plan_unrolling(splitter->scratch, graph, settings);
  graph = flow_run_stage(arena, &flow, graph, &plan, "unroll");
  splitter->graph = flow_run_stage(arena, &flow, graph, &plan, "merge-accesses");
  return find_shape_fault(splitter->scratch, splitter->graph);
}

void split_program(Arena *arena, Program *program, const Settings *settings) {
  const Graph *graph = program->graph;
  if (program->language != LANGUAGE_C || program->network || program->dynamic ||
      (!is_asked_for(graph) && !leaves_choice(graph, settings)))
    return;
  Splitter splitter = {.arena = arena,
                       .scratch = arena_create(),
                       .is_asked = is_asked_for(graph),
                       .outcomes =
                           NEW_ARRAY(arena, DirectiveOutcome, graph->interface->directives.count)};
  const char *obstacle = find_obstacle(arena, graph);
  obstacle = obstacle ? obstacle : prepare_graph(&splitter, graph, settings);
  if (!obstacle) {
    begin_splitter(&splitter);
    program->tasks = make_system(&splitter);
  }
  if (splitter.system) // tasks share no unit, so --units may be too few for them
    splitter.system->is_optional =
        !splitter.is_asked || (settings_limit_units(settings) && !has_stream_variable(graph));
  judge_directives(&splitter, graph->interface, obstacle);
  program->split = arena_copy(arena, &(Split){splitter.outcomes}, 1, sizeof(Split));
  if (splitter.graph)
    graph_destroy(splitter.graph);
  arena_destroy(splitter.scratch);
}
