// The network is scheduled twice: for one processor, which gives the reference that simulation
// runs natively, and for those that the user asks for, each of which becomes a task.
#include "dynamic/dynamic.h"

#include "dynamic/processor_code.h"
#include "dynamic/single_firings.h"
#include "dynamic/timing.h"
#include "dynamic/tokens.h"
#include "ir/task_system.h"
#include "support/number.h"
#include "support/text.h"

bool network_is_dynamic(const Network *network, const Source *source) {
  bool is_dynamic = source->network.processors;
  FOR_EACH (actor, network->actors)
    is_dynamic |= written_role(actor) != ROLE_PLAIN;
  return is_dynamic;
}

static ProcessorSet working_processors(const StepProgram *steps) {
  return steps->procedures.items[0]->processors;
}

static bool is_unbounded(const Construct *construct) {
  return construct->kind == CONSTRUCT_RECURSION &&
         recursion_is_unbounded(&construct->distribution, construct->width);
}

static double expect(const void *context, const double *task_cycles) {
  const StepProgram *steps = context;
  FOR_EACH (construct, steps->structure->constructs)
    if (is_unbounded(construct))
      return -1;
  double busy[MOST_PROCESSORS] = {0};
  for (ProcessorSet rest = working_processors(steps); rest; rest &= rest - 1)
    busy[trailing_zeros(rest)] = *task_cycles++;
  return expected_makespan(steps, busy);
}

static void tie_task(Arena *arena, const StepProgram *steps, uint32_t processor, Task *task) {
  const Cast *cast = steps->structure->cast;
  uint32_t argument = 0;
  for (ActorId actor = 0; actor < cast->parts.count; actor++) {
    if (!actor_is_boundary(cast_actor(cast, actor)))
      continue;
    if (steps->stream_processors[actor] == processor)
      PUSH(arena, &task->ties, (Tie){TIE_ARGUMENT, argument});
    argument++;
  }
  for (uint32_t queue = 0; queue < steps->transfers.count; queue++)
    if (transfer_involves(&steps->transfers.items[queue], processor))
      PUSH(arena, &task->ties, (Tie){TIE_LINK, queue});
}

// A queue has a place more than its transfer needs, since a processor may put several accesses in
// one cycle, which then wait for one another.
static TaskSystem *join_processors(Arena *arena, const StepProgram *steps, Graph **graphs) {
  TaskSystem *system = NEW(arena, TaskSystem);
  *system = (TaskSystem){.interface = graphs[0]->interface, .expect = expect, .context = steps};
  FOR_EACH (transfer, steps->transfers)
    PUSH(arena, &system->links,
         (Link){LINK_QUEUE, transfer->name, transfer->type.word.width, transfer->words + 1,
                .location = transfer->location});
  for (ProcessorSet rest = working_processors(steps); rest; rest &= rest - 1) {
    Graph *graph = *++graphs;
    keep_firings_apart(arena, graph);
    Task task = {
        .name = graph->interface->name, .graph = graph, .location = graph->interface->location};
    tie_task(arena, steps, trailing_zeros(rest), &task);
    PUSH(arena, &system->tasks, task);
  }
  return system;
}

static void warn_of_unbounded(const Structure *structure) {
  FOR_EACH (construct, structure->constructs)
    if (is_unbounded(construct))
      warn_at(construct->location,
              "with %u calls a level, the recursion through '%s' has no useful mean time\n"
              "give it a distribution of smaller depths, such as \"uniform(1,8)\"",
              construct->width, construct->name);
}

Program build_dynamic_network(Arena *arena, Network *network, CSession *session,
                              const Source *source, const Settings *settings) {
  if (source->schedule)
    fail_usage("--schedule is for a static network without --processors");
  Cast *cast = NEW(arena, Cast);
  *cast = cast_actors(arena, network);
  type_tokens(arena, session, cast);
  Structure *structure = NEW(arena, Structure);
  *structure = find_constructs(arena, cast);
  Firings firings = find_firings(arena, structure);
  warn_of_unbounded(structure);

  DynamicReport *report = NEW(arena, DynamicReport);
  report->costs = measure_actors(arena, session, cast, settings);
  report->wishes = source->network;
  QuasiStatic schedule = share_processors(arena, &firings, report->costs, source->network);
  bool is_parallel = schedule.top->processors > 1;
  Glue *glue = glue_begin(arena, session);
  report->steps =
      write_steps(arena, glue, session, &firings, report->costs,
                  is_parallel ? share_processors(arena, &firings, report->costs, (NetworkWishes){0})
                              : schedule);
  write_statics(glue, &report->steps);
  write_processor_code(arena, glue, &report->steps,
                       trailing_zeros(working_processors(&report->steps)), network->name);
  if (is_parallel) {
    report->steps = write_steps(arena, glue, session, &firings, report->costs, schedule);
    write_statics(glue, &report->steps);
    for (ProcessorSet rest = working_processors(&report->steps); rest; rest &= rest - 1)
      write_processor_code(arena, glue, &report->steps, trailing_zeros(rest),
                           text_format(arena, "processor%u", trailing_zeros(rest)));
  }
  Graph **graphs = glue_build(glue);
  if (source->network.processors && !is_parallel)
    keep_firings_apart(arena, graphs[0]);
  Program program = glue_program(glue, graphs[0]);
  program.dynamic = report;
  program.tasks = is_parallel ? join_processors(arena, &report->steps, graphs) : NULL;
  return program;
}
