#include "schedule/reservations.h"

#include "support/map.h"

typedef struct {
  uint32_t taken;
  uint32_t skip; // steps from here that are known to be full
} Step;

// With an interval, an operation of several steps must find them all on one unit, so units are told
// apart. Without one, counting is enough.
typedef struct Table {
  VECTOR(Step) steps;
  Map is_busy; // from a unit and a step
} Table;

Reservations reservations_begin(Arena *arena, const Problem *problem, Solution *solution) {
  return (Reservations){arena, problem, solution, NEW_ARRAY(arena, Table, problem->limits.count)};
}

static uint32_t slot_of(const Reservations *reservations, int32_t step) {
  uint32_t interval = reservations->solution->interval;
  return interval ? (uint32_t)step % interval : (uint32_t)step;
}

static Step *step_at(Reservations *reservations, const Operation *operation, int32_t step) {
  Table *table = &reservations->tables[operation->resource];
  uint32_t slot = slot_of(reservations, step);
  while (table->steps.count <= slot)
    PUSH(reservations->arena, &table->steps, (Step){0});
  return &table->steps.items[slot];
}

// The limit itself if there is no free unit.
static uint32_t free_unit(const Reservations *reservations, uint32_t index, int32_t step) {
  const Operation *operation = &reservations->problem->operations.items[index];
  const Map *is_busy = &reservations->tables[operation->resource].is_busy;
  uint32_t unit = 0;
  for (uint32_t offset = 0;
       offset < operation->occupancy && unit < operation_limit(reservations->problem, index);)
    if (map_get(is_busy, pair_key(unit, slot_of(reservations, step + (int32_t)offset++)))) {
      unit++;
      offset = 0;
    }
  return unit;
}

bool reservation_fits(Reservations *reservations, uint32_t index, int32_t step) {
  const Operation *operation = &reservations->problem->operations.items[index];
  uint32_t limit = operation_limit(reservations->problem, index),
           interval = reservations->solution->interval;
  if (interval && operation->occupancy > interval)
    return false;
  for (uint32_t offset = 0; limit && offset < operation->occupancy; offset++)
    if (step_at(reservations, operation, step + (int32_t)offset)->taken >= limit)
      return false;
  return !limit || !interval || operation->occupancy == 1 ||
         free_unit(reservations, index, step) < limit;
}

// A long run of steps that were tried in vain is crossed in one jump the next time.
int32_t reservation_find(Reservations *reservations, uint32_t index, int32_t step) {
  const Operation *operation = &reservations->problem->operations.items[index];
  int32_t found = step, interval = (int32_t)reservations->solution->interval;
  if (!operation_limit(reservations->problem, index))
    return reservation_fits(reservations, index, step) ? step : -1;
  for (uint32_t skip; (skip = step_at(reservations, operation, found)->skip) ||
                      !reservation_fits(reservations, index, found);) {
    found += skip ? (int32_t)skip : 1;
    if (interval && found - step >= interval)
      return -1;
  }
  while (step < found) {
    Step *passed = step_at(reservations, operation, step);
    int32_t next = step + (passed->skip ? (int32_t)passed->skip : 1);
    passed->skip = (uint32_t)(found - step);
    step = next;
  }
  return found;
}

static void mark(Reservations *reservations, uint32_t index, bool is_taken) {
  const Operation *operation = &reservations->problem->operations.items[index];
  const Solution *solution = reservations->solution;
  int32_t start = solution->starts[index].step;
  if (!operation_limit(reservations->problem, index))
    return;
  for (int32_t step = start; step < start + (int32_t)operation->occupancy; step++) {
    step_at(reservations, operation, step)->taken += is_taken ? 1 : UINT32_MAX;
    if (solution->interval)
      *map_slot(reservations->arena, &reservations->tables[operation->resource].is_busy,
                pair_key(solution->units[index], slot_of(reservations, step))) = is_taken;
  }
}

void reservation_take(Reservations *reservations, uint32_t index) {
  Solution *solution = reservations->solution;
  if (solution->interval && operation_limit(reservations->problem, index))
    solution->units[index] = free_unit(reservations, index, solution->starts[index].step);
  mark(reservations, index, true);
}

void reservation_restore(Reservations *reservations, uint32_t index) {
  mark(reservations, index, true);
}

void reservation_release(Reservations *reservations, uint32_t index) {
  mark(reservations, index, false);
}

bool place_in_order(Arena *arena, const Problem *problem, const uint32_t *order,
                    const Moment *floors, Solution *solution) {
  Reservations reservations = reservations_begin(arena, problem, solution);
  for (uint32_t position = 0; position < problem->operations.count; position++) {
    uint32_t index = order[position];
    Moment start = earliest_start(problem, solution, index, floors ? floors[index] : (Moment){0});
    int32_t step = reservation_find(&reservations, index, start.step);
    if (step < 0)
      return false;
    solution->starts[index] = step == start.step ? start : (Moment){step, 0};
    reservation_take(&reservations, index);
  }
  solution_measure(problem, solution);
  return true;
}

void place_latest(Reservations *mirror, int32_t end, uint32_t length, uint32_t index,
                  Solution *latest) {
  const Problem *problem = mirror->problem;
  Moment bound = latest_start(problem, latest, index, length);
  int32_t origin = end - (int32_t)problem->operations.items[index].occupancy;
  mirror->solution->starts[index].step = reservation_find(mirror, index, origin - bound.step);
  reservation_take(mirror, index);
  int32_t step = origin - mirror->solution->starts[index].step;
  latest->starts[index] = step == bound.step ? bound : loosest_at(problem, index, step);
}
