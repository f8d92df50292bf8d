// The period of a connected part is that of its slowest strongly connected component. Each of those
// is expanded for its own, often short, iteration, and its period is raised to that of any cycle of
// firings that cannot keep it.
#include "network/throughput.h"

#include "network/queue_depths.h"
#include "support/number.h"

#include <math.h>

enum { LARGEST_EXPANSION = 2000000, EFFORT_ON_PERIODS = 60000000, EFFORT_ON_DEPTHS = 20000000 };

typedef struct {
  Arena *arena;
  FiringTime *times;   // by actor
  Envelope *envelopes; // by actor
  bool *is_listed;     // by actor, for a moment
  int64_t room_to_expand, period_effort, depth_effort;
} Timing;

static FiringTime *firing_times(Arena *arena, const Network *network) {
  FiringTime *times = NEW_ARRAY(arena, FiringTime, network->actors.count);
  FOR_EACH (actor, network->actors) {
    FiringTime *time = &times[actor - network->actors.items];
    time->interval = (double)MAX(actor->cycles, 1U);
    time->latency = fmax(time->interval, (double)actor->latency);
  }
  return times;
}

// Each once, from the lowest on.
static IndexVector actors_on_cycle(const Timing *timing, const RateGraph *graph,
                                   const FiringGraph *firings, IndexVector cycle) {
  uint32_t lowest = 0;
  for (uint32_t place = 0; place < cycle.count; place++)
    if (cycle.items[place] < cycle.items[lowest])
      lowest = place;
  IndexVector actors = {0};
  for (uint32_t left = cycle.count; left; left--) {
    uint32_t node = firings->nodes.items[cycle.items[(lowest + left) % cycle.count]];
    ActorId actor = graph->nodes.items[node].actor;
    if (!timing->is_listed[actor])
      PUSH(timing->arena, &actors, actor);
    timing->is_listed[actor] = true;
  }
  FOR_EACH (actor, actors)
    timing->is_listed[*actor] = false;
  return actors;
}

static Throughput busiest_actor(const Timing *timing, const RateGraph *graph) {
  Throughput busiest = {.is_exact = true};
  PUSH(timing->arena, &busiest.bottleneck, NO_ACTOR);
  FOR_EACH (node, graph->nodes) {
    double busy = timing->times[node->actor].interval * (double)node->repetitions;
    if (busy > busiest.period) {
      busiest.period = busy;
      busiest.bottleneck.items[0] = node->actor;
    }
  }
  return busiest;
}

// Raises the period until the component can keep it.
static void fit_component(Timing *timing, const RateGraph *component, const FiringGraph *firings,
                          Throughput *result) {
  double runs = (double)component->runs, period = result->period / runs;
  while (firings->nodes.count && timing->period_effort > 0) {
    Timetable timetable = find_timetable(firings, period, &timing->period_effort);
    if (!timetable.cycle.count)
      return;
    period = timetable.needed;
    result->period = period * runs;
    result->bottleneck = actors_on_cycle(timing, component, firings, timetable.cycle);
  }
}

// Without starts, a firing may be anywhere in its component's iteration, which rules out deadlock.
static void find_envelopes(const Timing *timing, const RateGraph *component, const double *starts,
                           double period) {
  FOR_EACH (node, component->nodes) {
    Envelope envelope = starts ? (Envelope){INFINITY, -INFINITY} : (Envelope){-period, period};
    for (uint64_t firing = 0; starts && firing < node->repetitions; firing++) {
      double offset = *starts++ - period * (double)firing / (double)node->repetitions;
      envelope = (Envelope){fmin(envelope.earliest, offset), fmax(envelope.latest, offset)};
    }
    timing->envelopes[node->actor] = envelope;
  }
}

// Left without firings where there would be too many.
static FiringGraph expand(Timing *timing, const RateGraph *component) {
  FiringGraph firings = {0};
  int64_t size = (int64_t)firing_graph_size(component);
  if (size <= timing->room_to_expand) {
    timing->room_to_expand -= size;
    bool is_live = firing_graph_build(timing->arena, component, timing->times, &firings);
    ASSERT(is_live);
  }
  return firings;
}

static Throughput time_part(Timing *timing, const RateGraph *part, uint64_t *depths) {
  Arena *arena = timing->arena;
  Components cycles = rate_graph_cycles(arena, part);
  RateGraph *components = rate_graph_split(arena, part, cycles);
  FiringGraph *firings = NEW_ARRAY(arena, FiringGraph, cycles.roots.count);
  Throughput result = busiest_actor(timing, part);
  for (uint32_t index = 0; index < cycles.roots.count; index++) {
    firings[index] = expand(timing, &components[index]);
    fit_component(timing, &components[index], &firings[index], &result);
  }
  for (uint32_t index = 0; index < cycles.roots.count; index++) {
    double period = result.period / (double)components[index].runs;
    const double *starts = NULL;
    if (firings[index].nodes.count)
      starts = find_timetable(&firings[index], period, &timing->period_effort).starts;
    result.is_exact &= starts != NULL;
    find_envelopes(timing, &components[index], starts, period);
  }
  Pacing pacing = {part, cycles, result.period, timing->times, timing->envelopes};
  find_depths(arena, &pacing, depths);
  if (result.is_exact)
    shrink_depths(arena, &pacing, depths, &timing->depth_effort);
  return result;
}

Throughput find_throughput(Arena *arena, const Network *network, const uint64_t *repetitions) {
  Arena *scratch = arena_create();
  Timing timing = {scratch,
                   firing_times(scratch, network),
                   NEW_ARRAY(scratch, Envelope, network->actors.count),
                   NEW_ARRAY(scratch, bool, network->actors.count),
                   LARGEST_EXPANSION,
                   EFFORT_ON_PERIODS,
                   EFFORT_ON_DEPTHS};
  RateGraph graph = rate_graph_of(scratch, network, repetitions);
  FOR_EACH (arc, network->arcs)
    if (arc->source.actor == arc->target.actor)
      rate_graph_add(scratch, &graph, queue_of_arc(network, arc));
  Components connections = rate_graph_connections(scratch, &graph);
  RateGraph *parts = rate_graph_split(scratch, &graph, connections);
  Throughput result = {.is_exact = true, .depths = NEW_ARRAY(arena, uint64_t, network->arcs.count)};
  for (uint32_t index = 0; index < connections.roots.count; index++) {
    Throughput own = time_part(&timing, &parts[index], result.depths);
    result.is_exact &= own.is_exact;
    if (own.period * (double)parts[index].runs < result.period)
      continue;
    result.period = own.period * (double)parts[index].runs;
    result.bottleneck.count = 0;
    FOR_EACH (actor, own.bottleneck)
      PUSH(arena, &result.bottleneck, *actor);
  }
  arena_destroy(scratch);
  return result;
}
