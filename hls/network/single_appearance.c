// A queue that starts with all the tokens of an iteration orders nothing. Without those, cycles
// come apart (subindependence). What is still strongly connected is one node, whose own iteration
// may be shorter and so free more queues. What never comes apart is executed, and folded into
// loops.
#include "network/single_appearance.h"

#include "network/folding.h"
#include "network/nesting.h"
#include "support/text.h"

#include <inttypes.h>

enum { EFFORT_ON_TIGHT_CYCLES = 20000000 };

typedef struct {
  Arena *arena;
  const Network *network;
  Ordering *ordering;
  int64_t effort;
} Scheduling;

// Each of the queues has too few of `tokens`, which go by queue.
static _Noreturn void fail_on_deadlock(const Scheduling *scheduling, const RateQueue *queues,
                                       const uint64_t *tokens, IndexVector cycle) {
  Arena *arena = scheduling->arena;
  const Network *network = scheduling->network;
  StringVector names = {0};
  ASSERT(cycle.count);
  uint32_t start = 0;
  for (uint32_t step = 0; step < cycle.count; step++)
    if (queues[cycle.items[step]].source < queues[cycle.items[start]].source)
      start = step;
  for (uint32_t step = 0; step <= cycle.count; step++) {
    const Arc *arc = &network->arcs.items[queues[cycle.items[(start + step) % cycle.count]].arc];
    PUSH(arena, &names, network->actors.items[arc->source.actor].name);
  }
  uint32_t closing = cycle.items[(start + cycle.count - 1) % cycle.count];
  fail_at(network->arcs.items[queues[closing].arc].location,
          "deadlock on the cycle %s\n%s needs %" PRIu64 " token%s from %s and finds %" PRIu64
          "; add initial tokens to an arc of the cycle",
          text_join(arena, names, " -> "), names.items[0], queues[closing].consumed,
          queues[closing].consumed == 1 ? "" : "s", names.items[cycle.count - 1], tokens[closing]);
}

static void check_self_loops(const Scheduling *scheduling) {
  FOR_EACH (arc, scheduling->network->arcs) {
    RateQueue queue = queue_of_arc(scheduling->network, arc);
    if (queue.source == queue.target && queue.initial < queue.consumed)
      fail_on_deadlock(scheduling, &queue, &queue.initial,
                       (IndexVector){.items = &(uint32_t){0}, .count = 1});
  }
}

static LoopedSchedule schedule_tight(Scheduling *scheduling, const RateGraph *graph) {
  Arena *scratch = arena_create();
  Execution execution = execution_begin(scratch, graph);
  BurstVector bursts = {0};
  ExecutionEnd end = execution_run(&execution, &scheduling->effort, &bursts);
  if (end == EXECUTION_STUCK)
    fail_on_deadlock(scheduling, graph->queues.items, execution.tokens,
                     execution_starved_cycle(&execution, &scheduling->effort));
  if (end == EXECUTION_TOO_LONG) {
    const Actor *actor = &scheduling->network->actors.items[graph->nodes.items[0].actor];
    fail_at(actor->location,
            "the cycles through %s take more than %d steps to execute, the most that weft "
            "follows\nadd initial tokens to them, or give the rates larger common factors",
            actor->name, EFFORT_ON_TIGHT_CYCLES);
  }
  LoopedSchedule schedule = fold_bursts(scheduling->arena, bursts);
  arena_destroy(scratch);
  return schedule;
}

// Without the queues on cycles that order nothing.
static RateGraph loosened(Arena *arena, const RateGraph *graph) {
  const uint32_t *cycle_of = rate_graph_cycles(arena, graph).component_of;
  RateGraph loose = rate_graph_nodes(arena, graph);
  FOR_EACH (queue, graph->queues)
    if (cycle_of[queue->source] != cycle_of[queue->target] ||
        queue->initial < queue_tokens(graph, queue))
      rate_graph_add(arena, &loose, *queue);
  return loose;
}

static LoopedSchedule schedule_graph(Scheduling *scheduling, const RateGraph *graph) {
  Arena *arena = scheduling->arena;
  if (graph->nodes.count == 1)
    return looped_firings(graph->nodes.items[0].actor, graph->nodes.items[0].repetitions);
  RateGraph loose = loosened(arena, graph);
  Components components = rate_graph_cycles(arena, &loose);
  if (components.roots.count == 1)
    return schedule_tight(scheduling, &loose);
  RateGraph *parts = rate_graph_split(arena, &loose, components);
  LoopedSchedule *firings = NEW_ARRAY(arena, LoopedSchedule, components.roots.count);
  for (uint32_t part = 0; part < components.roots.count; part++)
    firings[part] = schedule_graph(scheduling, &parts[part]);
  RateGraph acyclic = rate_graph_contract(arena, &loose, components, parts);
  RateGraph whole = rate_graph_contract(arena, graph, components, parts);
  return nest_loops(arena, &whole, scheduling->ordering(arena, &acyclic), firings);
}

LoopedSchedule single_appearance_schedule(Arena *arena, const Network *network,
                                          const RateGraph *graph, Ordering *ordering) {
  Scheduling scheduling = {arena, network, ordering, EFFORT_ON_TIGHT_CYCLES};
  check_self_loops(&scheduling);
  LoopedSchedule schedule = looped_empty();
  looped_append(arena, &schedule, schedule_graph(&scheduling, graph), 1);
  return schedule;
}
