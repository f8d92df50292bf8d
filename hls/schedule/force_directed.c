// Force-directed scheduling (Paulin and Knight): each round fixes the one operation, in the one
// step, that has the lowest total force. Where limits on units rule, the list variant takes over.
#include "schedule/bounds.h"
#include "schedule/force_list.h"
#include "schedule/forces.h"
#include "schedule/reservations.h"
#include "schedule/solvers.h"
#include "support/number.h"

#include <math.h>

enum {
  EFFORT = 1000000000, // the work of all rounds together, were frames to stay as wide as they start
  LEAST_WEIGHED = 2,   // operations in a round
  LARGEST_TABLE = 200000000, // operations times steps
  LONGEST_IDLE_HORIZON = 1024,
};

typedef struct {
  uint32_t operation;
  int32_t step;
  int64_t force; // rounded, so that equal forces tie
} Placement;

static Placement best_step(Forces *forces, uint32_t index) {
  Frame frame = frame_of(forces, index);
  Placement best = {index, frame.first, INT64_MAX};
  for (int32_t step = frame.first; step <= frame.last; step++) {
    int64_t force = llrint(force_of(forces, index, (Frame){step, step}) * 1e6);
    if (force < best.force)
      best = (Placement){index, step, force};
  }
  return best;
}

static uint32_t mobility(const Forces *forces, uint32_t index) {
  return (uint32_t)(frame_of(forces, index).last - frame_of(forces, index).first);
}

// A round weighs all operations if the effort allows, else those whose forces were lowest last
// time.
static void fix_all(Arena *arena, Forces *forces) {
  const Problem *problem = forces->problem;
  Heap open = {0};
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (problem->operations.items[index].resource != NO_RESOURCE && mobility(forces, index))
      heap_push(arena, &open, best_step(forces, index).force, index);
  VECTOR(Placement) weighed = {0};
  for (uint64_t most = MAX(EFFORT / (forces->work + 1), (uint64_t)LEAST_WEIGHED); open.count;
       weighed.count = 0) {
    while (open.count && weighed.count < most) {
      uint32_t index = heap_pop(&open).index;
      if (mobility(forces, index))
        PUSH(arena, &weighed, best_step(forces, index));
    }
    const Placement *best = weighed.items;
    FOR_EACH (placement, weighed) {
      best = placement->force < best->force ? placement : best;
      heap_push(arena, &open, placement->force, placement->operation);
    }
    if (weighed.count)
      forces_narrow(forces, best->operation, (Frame){best->step, best->step});
  }
}

// Steps beyond those of running one operation at a time save no unit, and would only take time.
static uint32_t useful_horizon(const Problem *problem, uint32_t deadline) {
  uint64_t serial = LONGEST_IDLE_HORIZON;
  FOR_EACH (operation, problem->operations)
    serial += MAX(operation->latency + 1, operation->occupancy);
  return (uint32_t)MIN(serial, deadline);
}

static bool has_limited_units(const Problem *problem, const Aim *aim) {
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (operation_limit(problem, index) &&
        aim->unit_costs[problem->operations.items[index].resource] > 0)
      return true;
  return false;
}

// Forces know no limits, so what exceeds one waits. False if that runs past the horizon.
static bool balance(Arena *arena, Forces *forces, Solution *solution) {
  const Problem *problem = forces->problem;
  if ((uint64_t)problem->operations.count * forces->latest.length > LARGEST_TABLE)
    return false;
  fix_all(arena, forces);
  *solution = solution_create(arena, problem, 0);
  const int64_t *priorities = steps_as_priorities(arena, problem, &forces->soonest);
  place_in_order(arena, problem, order_by_priority(arena, problem, priorities),
                 forces->soonest.starts, solution);
  return solution->length <= forces->latest.length;
}

Outcome solve_force_directed(Arena *arena, const Problem *problem, const Aim *aim) {
  Outcome outcome = {0};
  Forces forces =
      forces_begin(arena, problem, aim->unit_costs, useful_horizon(problem, aim->deadline));
  forces_report(arena, &forces, &outcome);
  bool has_horizon =
      aim->deadline ? aim->deadline >= forces.latest.length : !has_limited_units(problem, aim);
  if (!has_horizon || !balance(arena, &forces, &outcome.solution))
    outcome.solution = search_units(arena, problem, aim, defer_by_force, aim);
  return outcome;
}
