#include "schedule/problem.h"

#include "support/number.h"

#include <string.h>

static Edge *group_edges(Arena *arena, const Problem *problem, bool by_target, uint32_t **firsts) {
  uint32_t *first = *firsts = NEW_ARRAY(arena, uint32_t, problem->operations.count + 1);
  Edge *grouped = NEW_ARRAY(arena, Edge, problem->edges.count);
  FOR_EACH (edge, problem->edges)
    first[by_target ? edge->to : edge->from]++;
  for (uint32_t index = 1; index <= problem->operations.count; index++)
    first[index] += first[index - 1];
  FOR_EACH_REVERSE (edge, problem->edges)
    grouped[--first[by_target ? edge->to : edge->from]] = *edge;
  return grouped;
}

void problem_finish(Arena *arena, Problem *problem) {
  problem->by_target = group_edges(arena, problem, true, &problem->first_by_target);
  problem->by_source = group_edges(arena, problem, false, &problem->first_by_source);
}

uint32_t *count_predecessors(Arena *arena, const Problem *problem) {
  uint32_t *counts = NEW_ARRAY(arena, uint32_t, problem->operations.count);
  FOR_EACH (edge, problem->edges)
    counts[edge->to] += !edge->distance;
  return counts;
}

Solution solution_create(Arena *arena, const Problem *problem, uint32_t interval) {
  uint32_t count = problem->operations.count;
  return (Solution){NEW_ARRAY(arena, Moment, count),
                    interval ? NEW_ARRAY(arena, uint32_t, count) : NULL, 1, interval};
}

void solution_assign(const Problem *problem, Solution *target, const Solution *source) {
  memcpy(target->starts, source->starts, problem->operations.count * sizeof(Moment));
  target->length = source->length;
}

void solution_measure(const Problem *problem, Solution *solution) {
  solution->length = 1;
  for (uint32_t index = 0; index < problem->operations.count; index++)
    solution->length = MAX(solution->length, (uint32_t)solution->starts[index].step +
                                                 problem->operations.items[index].latency + 1);
}

uint32_t *solution_count_units(Arena *arena, const Problem *problem, const Solution *solution) {
  uint32_t *peaks = NEW_ARRAY(arena, uint32_t, problem->limits.count);
  IndexVector *busy = NEW_ARRAY(arena, IndexVector, problem->limits.count);
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    const Operation *operation = &problem->operations.items[index];
    if (operation->resource == NO_RESOURCE)
      continue;
    IndexVector *steps = &busy[operation->resource];
    uint32_t start = (uint32_t)solution->starts[index].step;
    while (steps->count < start + operation->occupancy)
      PUSH(arena, steps, 0);
    for (uint32_t step = start; step < start + operation->occupancy; step++) {
      steps->items[step]++;
      peaks[operation->resource] = MAX(peaks[operation->resource], steps->items[step]);
    }
  }
  return peaks;
}

bool moment_precedes(Moment left, Moment right) {
  return left.step != right.step ? left.step < right.step : left.time < right.time;
}

Moment loosest_at(const Problem *problem, uint32_t operation, int32_t step) {
  return (Moment){step, MAX(problem->budget - problem->operations.items[operation].input_delay, 0)};
}

Moment edge_release(const Problem *problem, const Solution *solution, const Edge *edge) {
  const Operation *source = &problem->operations.items[edge->from];
  Moment start = solution->starts[edge->from];
  Picoseconds finish = source->is_opaque ? source->output_delay : start.time + source->input_delay;
  return (Moment){start.step + (int32_t)edge->latency -
                      (int32_t)(edge->distance * solution->interval),
                  edge->is_data ? MAX(finish - edge->overlap, 0) : 0};
}

// What is too slow even for a step of its own gets one all the same.
Moment moment_that_fits(const Problem *problem, uint32_t operation, Moment ready) {
  bool fits = !ready.time ||
              ready.time + problem->operations.items[operation].input_delay <= problem->budget;
  return fits ? ready : (Moment){ready.step + 1, 0};
}

Moment earliest_start(const Problem *problem, const Solution *solution, uint32_t operation,
                      Moment floor) {
  EdgeVector edges = edges_into(problem, operation);
  FOR_EACH (edge, edges) {
    Moment release = edge_release(problem, solution, edge);
    if (!edge->distance && moment_precedes(floor, release))
      floor = release;
  }
  return moment_that_fits(problem, operation, floor);
}

Moment latest_start(const Problem *problem, const Solution *latest, uint32_t operation,
                    uint32_t length) {
  const Operation *self = &problem->operations.items[operation];
  Picoseconds loosest = loosest_at(problem, operation, 0).time;
  Moment bound = {(int32_t)length - 1 - (int32_t)self->latency, loosest};
  EdgeVector edges = edges_out_of(problem, operation);
  FOR_EACH (edge, edges) {
    if (edge->distance && !latest->interval)
      continue;
    Moment target = latest->starts[edge->to];
    Moment allowed = {target.step + (int32_t)(edge->distance * latest->interval) -
                          (int32_t)edge->latency,
                      loosest};
    Picoseconds room =
        target.time + edge->overlap - (self->is_opaque ? self->output_delay : self->input_delay);
    if (edge->is_data && room < 0)
      allowed.step--;
    else if (edge->is_data && !self->is_opaque)
      allowed.time = MIN(room, loosest);
    if (moment_precedes(allowed, bound))
      bound = allowed;
  }
  return bound;
}
