// Time jumps from event to event, and an operation that finds its units taken is set aside until
// one is free, so neither long schedules nor long queues cost more than a logarithm.
#include "schedule/ready_list.h"

#include "schedule/unit_search.h"
#include "support/heap.h"
#include "support/number.h"

typedef struct {
  Arena *arena;
  const Problem *problem;
  const int64_t *priorities;
  Solution solution;
  uint32_t *waits; // for each operation, its predecessors that have not started
  uint32_t *busy;  // units of each resource
  Heap arrivals;   // operations, by the step of their operands
  Heap releases;   // resources, by the step in which a unit is free again
  Heap ready;      // operations, by priority
  Heap *queues;    // likewise, for each resource
} Server;

static void announce(Server *server, uint32_t index) {
  Moment start = earliest_start(server->problem, &server->solution, index, (Moment){0});
  server->solution.starts[index] = start;
  heap_push(server->arena, &server->arrivals, start.step, index);
}

// What needs no limited unit goes first, so that all that chains behind it competes in this step.
static void make_ready(Server *server, uint32_t index) {
  heap_push(server->arena, &server->ready,
            operation_limit(server->problem, index) ? server->priorities[index] : INT64_MIN, index);
}

static void serve(Server *server, uint32_t index, int32_t step) {
  const Operation *operation = &server->problem->operations.items[index];
  uint32_t limit = operation_limit(server->problem, index);
  if (limit && server->busy[operation->resource] == limit) {
    heap_push(server->arena, &server->queues[operation->resource], server->priorities[index],
              index);
    return;
  }
  if (limit) {
    server->busy[operation->resource]++;
    heap_push(server->arena, &server->releases, step + (int64_t)operation->occupancy,
              operation->resource);
  }
  if (server->solution.starts[index].step < step)
    server->solution.starts[index] = (Moment){step, 0};
  EdgeVector edges = edges_out_of(server->problem, index);
  FOR_EACH (edge, edges)
    if (!edge->distance && !--server->waits[edge->to])
      announce(server, edge->to);
}

static int64_t next_key(const Heap *heap) { return heap->count ? heap->items->key : INT64_MAX; }

static void fill_step(Server *server, int32_t step) {
  while (next_key(&server->releases) == step) {
    uint32_t resource = heap_pop(&server->releases).index;
    server->busy[resource]--;
    if (server->queues[resource].count)
      make_ready(server, heap_pop(&server->queues[resource]).index);
  }
  while (next_key(&server->arrivals) == step || server->ready.count)
    if (next_key(&server->arrivals) == step)
      make_ready(server, heap_pop(&server->arrivals).index);
    else
      serve(server, heap_pop(&server->ready).index, step);
}

Solution serve_by_priority(Arena *arena, const Problem *problem, const int64_t *priorities) {
  Server server = {arena,
                   problem,
                   priorities,
                   solution_create(arena, problem, 0),
                   count_predecessors(arena, problem),
                   NEW_ARRAY(arena, uint32_t, problem->limits.count),
                   .queues = NEW_ARRAY(arena, Heap, problem->limits.count)};
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (!server.waits[index])
      announce(&server, index);
  while (server.arrivals.count || server.releases.count)
    fill_step(&server, (int32_t)MIN(next_key(&server.arrivals), next_key(&server.releases)));
  solution_measure(problem, &server.solution);
  return server.solution;
}

static Solution serve_within_limits(Arena *arena, const Problem *problem, const void *priorities) {
  return serve_by_priority(arena, problem, priorities);
}

Outcome solve_by_priority(Arena *arena, const Problem *problem, const Aim *aim,
                          const int64_t *priorities) {
  return (Outcome){.solution = search_units(arena, problem, aim, serve_within_limits, priorities)};
}
