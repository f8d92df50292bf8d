// Starts each arc at its own least capacity. Where execution sticks, one of the full arcs on the
// cycle that waits must grow, so a search over those is exact. No such cycle crosses a bridge, so
// each mesh is solved alone.
#include "network/least_memory.h"

#include "network/execution.h"
#include "support/map.h"
#include "support/number.h"

enum { EFFORT_ON_GREED = 30000000, EFFORT_ON_SEARCH = 5000000, DEEPEST_SEARCH = 500 };

typedef struct {
  Arena *arena;
  const RateGraph *mesh;
  uint64_t *capacities, *best; // by arc
  uint64_t total, best_total;
  int64_t *effort;
  Map tried; // hashes of capacities
} Sizing;

static uint64_t total_of(const RateGraph *mesh, const uint64_t *capacities) {
  uint64_t total = 0;
  FOR_EACH (queue, mesh->queues)
    total += capacities[queue->arc];
  return total;
}

static void reset_capacities(Sizing *sizing) {
  FOR_EACH (queue, sizing->mesh->queues)
    sizing->capacities[queue->arc] = queue_least_capacity(queue);
  sizing->total = total_of(sizing->mesh, sizing->capacities);
}

static void keep_as_best(Sizing *sizing) {
  sizing->best_total = sizing->total;
  FOR_EACH (queue, sizing->mesh->queues)
    sizing->best[queue->arc] = sizing->capacities[queue->arc];
}

static uint64_t shortage(const Execution *execution, uint32_t queue) {
  return execution->graph->queues.items[queue].consumed - execution->tokens[queue];
}

static void grow(Sizing *sizing, Execution *execution, uint32_t room) {
  uint64_t growth = shortage(execution, room);
  sizing->capacities[execution->graph->queues.items[room].arc] += growth;
  sizing->total += growth;
  execution_add_tokens(execution, room, growth);
}

// Always grows the arc that lacks the least.
static void grow_greedily(Sizing *sizing, Execution execution) {
  while (sizing->total < sizing->best_total) {
    ExecutionEnd end = execution_run(&execution, sizing->effort, NULL);
    if (end == EXECUTION_DONE)
      keep_as_best(sizing);
    if (end != EXECUTION_STUCK)
      return;
    IndexVector cycle = execution_starved_cycle(&execution, sizing->effort);
    const uint32_t *cheapest = NULL;
    FOR_EACH (queue, cycle)
      if (execution.graph->queues.items[*queue].is_room &&
          (!cheapest || shortage(&execution, *queue) < shortage(&execution, *cheapest)))
        cheapest = queue;
    ASSERT(cheapest);
    grow(sizing, &execution, *cheapest);
  }
}

static bool is_first_try(Sizing *sizing) {
  uint64_t hash = 1;
  FOR_EACH (queue, sizing->mesh->queues)
    hash = hash_combine(hash, sizing->capacities[queue->arc]);
  return !(*map_slot(sizing->arena, &sizing->tried, hash))++;
}

// False if it gave up.
static bool search(Sizing *sizing, Execution execution, uint32_t depth) {
  if (sizing->total >= sizing->best_total || !is_first_try(sizing))
    return true;
  ExecutionEnd end = execution_run(&execution, sizing->effort, NULL);
  if (end == EXECUTION_DONE) {
    keep_as_best(sizing);
    return true;
  }
  if (end == EXECUTION_TOO_LONG || depth == DEEPEST_SEARCH)
    return false;
  IndexVector cycle = execution_starved_cycle(&execution, sizing->effort);
  FOR_EACH (index, cycle) {
    const RateQueue *queue = &execution.graph->queues.items[*index];
    if (!queue->is_room)
      continue;
    *sizing->effort -= 2 * execution.graph->queues.count;
    Execution branch = execution_copy(sizing->arena, &execution);
    grow(sizing, &branch, *index);
    if (*sizing->effort <= 0 || !search(sizing, branch, depth + 1))
      return false;
    sizing->capacities[queue->arc] -= shortage(&execution, *index);
    sizing->total -= shortage(&execution, *index);
  }
  return true;
}

// Returns a lower bound.
static uint64_t size_mesh(Sizing sizing, int64_t *search_effort) {
  sizing.arena = arena_create();
  sizing.best_total = total_of(sizing.mesh, sizing.best);
  reset_capacities(&sizing);
  uint64_t lower_bound = sizing.total;
  RateGraph bounded = rate_graph_bounded(sizing.arena, sizing.mesh, sizing.capacities);
  grow_greedily(&sizing, execution_begin(sizing.arena, &bounded));
  reset_capacities(&sizing);
  sizing.effort = search_effort;
  if (search(&sizing, execution_begin(sizing.arena, &bounded), 0))
    lower_bound = sizing.best_total;
  arena_destroy(sizing.arena);
  return lower_bound;
}

LeastMemory least_memory(Arena *arena, const Network *network, const RateGraph *graph,
                         Buffers known) {
  uint64_t *best = arena_copy(arena, known.of_arc, network->arcs.count, sizeof(uint64_t));
  LeastMemory least = {.buffers.of_arc = best};
  Components components = rate_graph_meshes(arena, graph);
  FOR_EACH (queue, graph->queues)
    if (components.component_of[queue->source] != components.component_of[queue->target])
      least.lower_bound += best[queue->arc] = queue_least_capacity(queue);
  RateGraph *meshes = rate_graph_split(arena, graph, components);
  int64_t greed_effort = EFFORT_ON_GREED, search_effort = EFFORT_ON_SEARCH;
  Sizing sizing = {.capacities = NEW_ARRAY(arena, uint64_t, network->arcs.count),
                   .best = best,
                   .effort = &greed_effort};
  for (sizing.mesh = meshes; sizing.mesh != meshes + components.roots.count; sizing.mesh++)
    if (sizing.mesh->queues.count)
      least.lower_bound += size_mesh(sizing, &search_effort);
  least.buffers.total = total_of(graph, best);
  return least;
}
