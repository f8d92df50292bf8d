#include "network/firing_graph.h"

#include "support/number.h"

// A part of the period, above any error of rounding.
#define TOLERANCE 1e-10

uint64_t firing_graph_size(const RateGraph *graph) {
  uint64_t size = 0;
  FOR_EACH (node, graph->nodes)
    size += MIN(node->repetitions, UINT32_MAX) * (1 + node->inputs.count);
  return size;
}

// The firing of the source that makes the last token that this firing of the target takes.
static int64_t supplier(const RateQueue *queue, int64_t firing) {
  return divide_rounding_down((firing + 1) * (int64_t)queue->consumed - (int64_t)queue->initial - 1,
                              (int64_t)queue->produced);
}

// The node's firings start at `first`; a negative `firing` is one of an earlier iteration.
static void add_wait(FiringGraph *firings, const RateNode *node, uint32_t first, int64_t firing,
                     double cycles) {
  int64_t iteration = divide_rounding_down(firing, (int64_t)node->repetitions);
  PUSH(firings->arena, &firings->waits,
       (Wait){first + (firing - iteration * (int64_t)node->repetitions), cycles,
              (double)-iteration});
}

static void add_firings(FiringGraph *firings, const RateGraph *graph, const FiringTime *times) {
  uint32_t *firsts = NEW_ARRAY(firings->arena, uint32_t, graph->nodes.count);
  for (uint32_t node = 1; node < graph->nodes.count; node++)
    firsts[node] = firsts[node - 1] + graph->nodes.items[node - 1].repetitions;
  RESERVE(firings->arena, &firings->waits, firing_graph_size(graph));
  for (uint32_t index = 0; index < graph->nodes.count; index++) {
    const RateNode *node = &graph->nodes.items[index];
    for (int64_t firing = 0; firing < (int64_t)node->repetitions; firing++) {
      PUSH(firings->arena, &firings->nodes, index);
      PUSH(firings->arena, &firings->waits_at, firings->waits.count);
      add_wait(firings, node, firsts[index], firing - 1, times[node->actor].interval);
      FOR_EACH (input, node->inputs) {
        const RateQueue *queue = &graph->queues.items[*input];
        const RateNode *source = &graph->nodes.items[queue->source];
        int64_t awaited = supplier(queue, firing);
        if (awaited != supplier(queue, firing - 1))
          add_wait(firings, source, firsts[queue->source], awaited, times[source->actor].latency);
      }
    }
  }
  PUSH(firings->arena, &firings->waits_at, firings->waits.count);
}

// Depth first against the waits; meeting a firing that is still open is a deadlock.
static bool order_firings(FiringGraph *firings) {
  enum { UNSEEN, OPEN, PLACED };
  Arena *arena = firings->arena;
  uint8_t *states = NEW_ARRAY(arena, uint8_t, firings->nodes.count);
  uint32_t *next =
      arena_copy(arena, firings->waits_at.items, firings->nodes.count, sizeof(uint32_t));
  IndexVector path = {0};
  for (uint32_t root = 0; root < firings->nodes.count; root++) {
    if (states[root] == UNSEEN)
      PUSH(arena, &path, root);
    while (path.count) {
      uint32_t firing = LAST(path);
      states[firing] = OPEN;
      if (next[firing] == firings->waits_at.items[firing + 1]) {
        states[firing] = PLACED;
        PUSH(arena, &firings->order, POP(&path));
        continue;
      }
      const Wait *wait = &firings->waits.items[next[firing]++];
      if (wait->iterations > 0 || states[wait->firing] == PLACED)
        continue;
      if (states[wait->firing] == OPEN)
        return false;
      PUSH(arena, &path, wait->firing);
    }
  }
  return true;
}

bool firing_graph_build(Arena *arena, const RateGraph *graph, const FiringTime *times,
                        FiringGraph *result) {
  *result = (FiringGraph){.arena = arena};
  add_firings(result, graph, times);
  return order_firings(result);
}

typedef struct {
  const FiringGraph *graph;
  double period;
  double *starts;
  const Wait **causes; // by firing: the wait that set its start, or NULL
  uint32_t *walks;     // by firing: the last walk along the causes that met it
  uint32_t walk;
} Settling;

// One round of Bellman and Ford's. False if nothing moved.
static bool delay_firings(const Settling *settling) {
  const FiringGraph *graph = settling->graph;
  bool has_moved = false;
  FOR_EACH (firing, graph->order) {
    const Wait *end = graph->waits.items + graph->waits_at.items[*firing + 1];
    for (const Wait *wait = graph->waits.items + graph->waits_at.items[*firing]; wait != end;
         wait++) {
      double start =
          settling->starts[wait->firing] + (wait->cycles - wait->iterations * settling->period);
      if (start <= settling->starts[*firing] + MIN(TOLERANCE * settling->period, 0.5))
        continue;
      settling->starts[*firing] = start;
      settling->causes[*firing] = wait;
      has_moved = true;
    }
  }
  return has_moved;
}

static Timetable cycle_through(const Settling *settling, uint32_t firing) {
  Timetable failure = {0};
  double cycles = 0, iterations = 0;
  do {
    PUSH(settling->graph->arena, &failure.cycle, firing);
    cycles += settling->causes[firing]->cycles;
    iterations += settling->causes[firing]->iterations;
    firing = settling->causes[firing]->firing;
  } while (firing != failure.cycle.items[0]);
  failure.needed = cycles / iterations;
  return failure;
}

// A cycle of causes is one that gains time in every round.
static Timetable slowest_cycle(Settling *settling) {
  Timetable slowest = {.needed = settling->period};
  uint32_t earlier_walks = settling->walk;
  for (uint32_t root = 0; root < settling->graph->nodes.count; root++) {
    uint32_t firing = root;
    settling->walk++;
    for (; settling->causes[firing] && settling->walks[firing] <= earlier_walks;
         firing = settling->causes[firing]->firing)
      settling->walks[firing] = settling->walk;
    if (settling->walks[firing] != settling->walk)
      continue;
    Timetable found = cycle_through(settling, firing);
    if (found.needed > slowest.needed)
      slowest = found;
  }
  return slowest;
}

Timetable find_timetable(const FiringGraph *graph, double period, int64_t *effort) {
  uint32_t count = graph->nodes.count;
  Settling settling = {graph, period, NEW_ARRAY(graph->arena, double, count),
                       NEW_ARRAY(graph->arena, const Wait *, count),
                       .walks = NEW_ARRAY(graph->arena, uint32_t, count)};
  while (delay_firings(&settling)) {
    Timetable failure = slowest_cycle(&settling);
    *effort -= graph->waits.count + count;
    if (failure.cycle.count || *effort <= 0)
      return failure;
  }
  return (Timetable){.starts = settling.starts};
}
