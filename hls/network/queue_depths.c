// Lays out one periodic timetable and gives each queue the room that it needs there. Actors that
// fire as soon as they can are never later than that timetable, so they keep its period.
#include "network/queue_depths.h"

#include "network/repetitions.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>

// In rounds of find_timetable.
enum { EFFORT_OF_EXPANDING = 6 };

static ActorId actor_of(const Pacing *pacing, uint32_t node) {
  return pacing->graph->nodes.items[node].actor;
}

static double cycles_a_token(const Pacing *pacing, const RateQueue *queue) {
  return pacing->period / (double)queue_tokens(pacing->graph, queue);
}

// From the source's latest start until its result is seen, counted from the target's earliest.
static double lag(const Pacing *pacing, uint32_t source, uint32_t target) {
  ActorId giver = actor_of(pacing, source);
  return pacing->envelopes[giver].latest + pacing->times[giver].latency -
         pacing->envelopes[actor_of(pacing, target)].earliest;
}

// How much later the target must start than it does; negative where it could start earlier.
static double lateness(const Pacing *pacing, const RateQueue *queue) {
  uint64_t step = greatest_common_divisor(queue->produced, queue->consumed);
  double awaited =
      (double)(queue->consumed - step) - (double)(queue->initial - queue->initial % step);
  return lag(pacing, queue->source, queue->target) + awaited * cycles_a_token(pacing, queue);
}

typedef struct {
  double lateness; // the greatest
  uint64_t tokens;
} Border;

// The queues that enter or leave a component.
static Border border_of(const Pacing *pacing, IndexVector members, bool leaves) {
  const uint32_t *component_of = pacing->cycles.component_of;
  Border border = {.lateness = -INFINITY};
  FOR_EACH (member, members) {
    const RateNode *node = &pacing->graph->nodes.items[*member];
    IndexVector queues = leaves ? node->outputs : node->inputs;
    FOR_EACH (index, queues) {
      const RateQueue *queue = &pacing->graph->queues.items[*index];
      if (component_of[queue->source] == component_of[queue->target])
        continue;
      border.lateness = fmax(border.lateness, lateness(pacing, queue));
      border.tokens += queue_tokens(pacing->graph, queue);
    }
  }
  return border;
}

static void shift(const Pacing *pacing, IndexVector members, double cycles) {
  FOR_EACH (member, members) {
    pacing->envelopes[actor_of(pacing, *member)].earliest += cycles;
    pacing->envelopes[actor_of(pacing, *member)].latest += cycles;
  }
}

// Each component starts as early as it can, or as late if it gives more tokens than it takes.
static void place_components(Arena *arena, const Pacing *pacing) {
  uint32_t count = pacing->cycles.roots.count;
  IndexVector *members = NEW_ARRAY(arena, IndexVector, count);
  for (uint32_t node = 0; node < pacing->graph->nodes.count; node++)
    PUSH(arena, &members[pacing->cycles.component_of[node]], node);
  for (uint32_t component = 0; component < count; component++) {
    Border entry = border_of(pacing, members[component], false);
    if (entry.tokens)
      shift(pacing, members[component], entry.lateness);
  }
  for (uint32_t component = count; component--;) {
    Border exit = border_of(pacing, members[component], true);
    if (exit.tokens > border_of(pacing, members[component], false).tokens)
      shift(pacing, members[component], -exit.lateness);
  }
}

void find_depths(Arena *arena, const Pacing *pacing, uint64_t *depths) {
  const double rounding = 1e-6; // of a cycle
  place_components(arena, pacing);
  FOR_EACH (queue, pacing->graph->queues) {
    uint64_t step = greatest_common_divisor(queue->produced, queue->consumed);
    double room =
        (lag(pacing, queue->target, queue->source) - rounding) / cycles_a_token(pacing, queue) +
        (double)(queue->produced - step);
    uint64_t steps = (uint64_t)ceil(fmin(fmax(room, 0), (double)MAXIMUM_TOKENS) / (double)step);
    depths[queue->arc] = MAX(queue->initial + steps * step, queue_least_capacity(queue));
  }
}

static bool keeps_period(const Pacing *pacing, const uint64_t *depths, int64_t *effort) {
  Arena *arena = arena_create();
  RateGraph bounded = rate_graph_bounded(arena, pacing->graph, depths);
  *effort -= EFFORT_OF_EXPANDING * (int64_t)firing_graph_size(&bounded);
  FiringGraph firings;
  bool keeps = *effort > 0 && firing_graph_build(arena, &bounded, pacing->times, &firings) &&
               find_timetable(&firings, pacing->period, effort).starts;
  arena_destroy(arena);
  return keeps;
}

void shrink_depths(Arena *arena, const Pacing *pacing, uint64_t *depths, int64_t *effort) {
  const RateGraph *graph = pacing->graph;
  if (4 * EFFORT_OF_EXPANDING * (int64_t)firing_graph_size(graph) > *effort)
    return;
  Heap by_excess = {0};
  FOR_EACH (queue, graph->queues)
    if (queue->source != queue->target)
      heap_push(arena, &by_excess, -(int64_t)(depths[queue->arc] - queue_least_capacity(queue)),
                queue - graph->queues.items);
  while (by_excess.count) {
    const RateQueue *queue = &graph->queues.items[heap_pop(&by_excess).index];
    uint64_t step = greatest_common_divisor(queue->produced, queue->consumed);
    uint64_t low = queue_least_capacity(queue), high = depths[queue->arc];
    while (low < high && *effort > 0) {
      depths[queue->arc] = low + (high - low) / step / 2 * step;
      if (keeps_period(pacing, depths, effort))
        high = depths[queue->arc];
      else
        low = depths[queue->arc] + step;
    }
    depths[queue->arc] = high;
  }
}
