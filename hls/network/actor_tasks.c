#include "network/actor_tasks.h"

#include "network/actor_bodies.h"
#include "network/actor_pipelines.h"
#include "network/initial_tokens.h"
#include "support/number.h"

#include <inttypes.h>

typedef struct {
  uint32_t step, whole; // its functions in the glue; zero for a form that it lacks
  uint32_t argument;    // of the top, for an input or output node
  uint32_t task;
  uint64_t calls; // of the task in a firing
} ActorPlan;

typedef struct {
  Arena *arena;
  Network *network;
  NetworkReport *report;
  ActorPlan *plans; // by actor
  Tie *ties;        // by arc
} Layout;

static void write_bodies(const Layout *layout, Glue *glue, const Settings *settings) {
  uint32_t arguments = 0;
  for (ActorId id = 0; id < layout->network->actors.count; id++) {
    const Actor *actor = &layout->network->actors.items[id];
    ActorPlan *plan = &layout->plans[id];
    *plan = (ActorPlan){.argument = arguments, .task = NO_TASK};
    arguments += actor_is_boundary(actor);
    if (actor_is_bare_stream(layout->network, id))
      continue;
    if (actor_may_be_pipelined(actor, settings)) {
      plan->step = glue_function_count(glue);
      write_firing_step(layout->arena, glue, layout->network, actor);
    }
    if (!actor_is_boundary(actor) && steps_in_firing(actor) > 1) {
      plan->whole = glue_function_count(glue);
      write_whole_firing(layout->arena, glue, layout->network, actor);
    }
  }
}

static Tie tie_arc(const Layout *layout, TaskSystem *system, const Arc *arc) {
  const Network *network = layout->network;
  if (arc_is_stream(network, arc))
    return (Tie){TIE_ARGUMENT, layout->plans[arc_stream_node(network, arc)].argument};
  PUSH(layout->arena, &system->links,
       (Link){.kind = LINK_QUEUE,
              .name = arc_name(layout->arena, network, arc),
              .width = arc->type.word.width,
              .initial_count = arc_words(arc, arc->initial_tokens),
              .initial_words = arc->initial_words,
              .location = arc->location});
  return (Tie){TIE_LINK, system->links.count - 1};
}

static Graph *choose_body(const Layout *layout, ActorId id, Glue *glue, Graph **graphs,
                          const Settings *settings) {
  const Actor *actor = &layout->network->actors.items[id];
  ActorPlan *plan = &layout->plans[id];
  bool is_pipelined = plan->step && pipeline_actor(layout->arena, actor, graphs[plan->step],
                                                   glue_interface(glue, plan->step), settings);
  bool is_stepped = is_pipelined || !plan->whole;
  plan->calls = actor_is_boundary(actor) ? actor->ports.items[0].type.words
                : is_stepped             ? steps_in_firing(actor)
                                         : 1;
  if (plan->step && plan->whole)
    graph_destroy(graphs[is_stepped ? plan->whole : plan->step]);
  return graphs[is_stepped ? plan->step : plan->whole];
}

static Task make_task(const Layout *layout, ActorId id, Graph *graph) {
  const Actor *actor = &layout->network->actors.items[id];
  Task task = {.name = actor->name,
               .graph = graph,
               .location = actor->location,
               .never_holds_results = true};
  if (__builtin_mul_overflow(layout->report->schedules.repetitions[id], layout->plans[id].calls,
                             &task.calls) ||
      task.calls > UINT32_MAX)
    fail_at(actor->location,
            "'%s' takes more than %u steps in one iteration\nchoose rates with more common factors",
            actor->name, UINT32_MAX);
  FOR_EACH (arc, actor->inputs)
    PUSH(layout->arena, &task.ties, layout->ties[*arc]);
  FOR_EACH (arc, actor->outputs)
    PUSH(layout->arena, &task.ties, layout->ties[*arc]);
  if (actor_is_boundary(actor))
    PUSH(layout->arena, &task.ties, (Tie){TIE_ARGUMENT, layout->plans[id].argument});
  return task;
}

static void time_actor(Actor *actor, ActorPlan plan, const TaskTiming *timings) {
  if (plan.task == NO_TASK) {
    actor->cycles = actor->latency = actor->ports.items[0].type.words;
    return;
  }
  TaskTiming timing = timings[plan.task];
  actor->cycles = plan.calls * timing.interval;
  actor->latency = actor->cycles - timing.interval + MAX(timing.latency, timing.interval);
}

// A full queue stops the whole of a pipeline, with the words that earlier steps still owe to other
// queues. With room for the steps under way, it is full only when it would be without overlap.
static uint64_t spare_words(const Layout *layout, const Arc *arc, const TaskTiming *timings) {
  if (layout->network->actors.items[arc->source.actor].outputs.count == 1)
    return 0;
  TaskTiming timing = timings[layout->plans[arc->source.actor].task];
  return divide_up(timing.latency, timing.interval) - 1;
}

static void size_queues(const TaskSystem *system, const TaskTiming *timings, uint64_t *depths) {
  const Layout *layout = system->context;
  Network *network = layout->network;
  for (ActorId id = 0; id < network->actors.count; id++)
    time_actor(&network->actors.items[id], layout->plans[id], timings);
  Throughput throughput =
      find_throughput(layout->arena, network, layout->report->schedules.repetitions);
  for (ArcId id = 0; id < network->arcs.count; id++) {
    const Arc *arc = &network->arcs.items[id];
    Tie tie = layout->ties[id];
    if (tie.kind == TIE_LINK)
      depths[tie.index] = arc_words(arc, throughput.depths[id]) + spare_words(layout, arc, timings);
    throughput.depths[id] = tie.kind == TIE_LINK ? depths[tie.index] / arc->type.words : 0;
  }
  layout->report->throughput = throughput;
}

Program build_actor_tasks(Arena *arena, Glue *glue, Network *network, NetworkReport *report,
                          const Settings *settings) {
  Layout *layout = NEW(arena, Layout);
  *layout = (Layout){arena, network, report, NEW_ARRAY(arena, ActorPlan, network->actors.count),
                     NEW_ARRAY(arena, Tie, network->arcs.count)};
  write_bodies(layout, glue, settings);
  Graph **graphs = glue_build(glue);
  Interface *top = arena_copy(arena, graphs[0]->interface, 1, sizeof *top);
  top->call_interval = 1;
  TaskSystem *system = NEW(arena, TaskSystem);
  *system = (TaskSystem){.interface = top, .size_links = size_queues, .context = layout};
  for (ArcId id = 0; id < network->arcs.count; id++)
    layout->ties[id] = tie_arc(layout, system, &network->arcs.items[id]);
  for (ActorId id = 0; id < network->actors.count; id++)
    if (!actor_is_bare_stream(network, id)) {
      layout->plans[id].task = system->tasks.count;
      PUSH(arena, &system->tasks,
           make_task(layout, id, choose_body(layout, id, glue, graphs, settings)));
    }
  Program program = glue_program(glue, graphs[0]);
  program.tasks = system;
  return program;
}
