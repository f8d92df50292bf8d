// Step by step, while more operations are ready than units are free, the one whose deferral has the
// lowest force is deferred. When none can be, the horizon moves out by a step.
#include "schedule/force_list.h"

#include "schedule/bounds.h"
#include "schedule/forces.h"
#include "schedule/ready_list.h"

#define NO_OPERATION UINT32_MAX

// Each deferral may move every later frame. Past this much work, the frames as they stand decide.
enum { MOST_WORK = 30000000 };

typedef struct {
  Forces forces;
  int32_t step;
  uint32_t *waits;   // for each operation, its predecessors that are not fixed
  IndexVector ready; // without such predecessors
  uint32_t *claims;  // on each resource in this step
  Heap releases;     // resources, by the step in which a claim ends
} Deferrer;

static bool is_due(const Deferrer *deferrer, uint32_t index) {
  return frame_of(&deferrer->forces, index).first == deferrer->step;
}

static uint32_t resource_of(const Deferrer *deferrer, uint32_t index) {
  return deferrer->forces.problem->operations.items[index].resource;
}

static uint32_t easiest_to_defer(Deferrer *deferrer, uint32_t resource) {
  uint32_t easiest = NO_OPERATION;
  double lowest = 0;
  deferrer->forces.work += deferrer->ready.count;
  FOR_EACH (index, deferrer->ready) {
    Frame rest = {deferrer->step + 1, frame_of(&deferrer->forces, *index).last};
    if (resource_of(deferrer, *index) != resource || !is_due(deferrer, *index) ||
        rest.first > rest.last)
      continue;
    double force = force_of(&deferrer->forces, *index, rest);
    if (easiest == NO_OPERATION || force < lowest) {
      easiest = *index;
      lowest = force;
    }
  }
  return easiest;
}

static void relieve(Deferrer *deferrer, uint32_t resource) {
  Forces *forces = &deferrer->forces;
  while (deferrer->claims[resource] > forces->problem->limits.items[resource] &&
         forces->work < MOST_WORK) {
    uint32_t index = easiest_to_defer(deferrer, resource);
    if (index == NO_OPERATION) {
      forces_extend_horizon(forces);
    } else {
      forces_narrow(forces, index, (Frame){deferrer->step + 1, INT32_MAX});
      deferrer->claims[resource]--;
    }
  }
}

static void fix(Deferrer *deferrer, uint32_t index, IndexVector *ready) {
  Forces *forces = &deferrer->forces;
  const Operation *operation = &forces->problem->operations.items[index];
  forces_narrow(forces, index, (Frame){deferrer->step, deferrer->step});
  if (operation_limit(forces->problem, index))
    heap_push(forces->arena, &deferrer->releases, deferrer->step + (int64_t)operation->occupancy,
              operation->resource);
  EdgeVector edges = edges_out_of(forces->problem, index);
  FOR_EACH (edge, edges)
    if (!edge->distance && !--deferrer->waits[edge->to])
      PUSH(forces->arena, ready, edge->to);
}

// Fixes the due operations that need a limited unit, or those that do not. False if there are none.
static bool fix_due(Deferrer *deferrer, bool are_limited) {
  IndexVector *ready = &deferrer->ready;
  uint32_t kept = 0;
  for (uint32_t position = 0, count = ready->count; position < ready->count; position++) {
    uint32_t index = ready->items[position];
    // What chains behind a limited operation has yet to claim its unit.
    bool is_wanted = operation_limit(deferrer->forces.problem, index)
                         ? are_limited && position < count
                         : !are_limited;
    if (is_wanted && is_due(deferrer, index))
      fix(deferrer, index, ready);
    else
      ready->items[kept++] = index;
  }
  deferrer->forces.work += ready->count;
  bool has_fixed = kept < ready->count;
  ready->count = kept;
  return has_fixed;
}

static bool share_out_units(Deferrer *deferrer) {
  const Problem *problem = deferrer->forces.problem;
  FOR_EACH (index, deferrer->ready)
    if (operation_limit(problem, *index) && is_due(deferrer, *index))
      deferrer->claims[resource_of(deferrer, *index)]++;
  FOR_EACH (index, deferrer->ready)
    if (operation_limit(problem, *index))
      relieve(deferrer, resource_of(deferrer, *index));
  return deferrer->forces.work < MOST_WORK && fix_due(deferrer, true);
}

Solution defer_by_force(Arena *arena, const Problem *problem, const void *context) {
  const Aim *aim = context;
  Deferrer deferrer = {forces_begin(arena, problem, aim->unit_costs, 0),
                       .waits = count_predecessors(arena, problem),
                       .claims = NEW_ARRAY(arena, uint32_t, problem->limits.count)};
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (!deferrer.waits[index])
      PUSH(arena, &deferrer.ready, index);
  for (; deferrer.ready.count && deferrer.forces.work < MOST_WORK; deferrer.step++) {
    while (deferrer.releases.count && deferrer.releases.items->key == deferrer.step)
      deferrer.claims[heap_pop(&deferrer.releases).index]--;
    do
      fix_due(&deferrer, false);
    while (share_out_units(&deferrer));
  }
  if (deferrer.forces.work >= MOST_WORK)
    return serve_by_priority(arena, problem,
                             steps_as_priorities(arena, problem, &deferrer.forces.latest));
  solution_measure(problem, &deferrer.forces.soonest);
  return deferrer.forces.soonest;
}
