// A round packs the schedule against its end, last finisher first, and then against its start,
// first starter first. That alone never lengthens it. Seeded noise in the second order then walks
// among schedules of equal length until a shorter one turns up.
#include "schedule/auto_improve.h"

#include "schedule/bounds.h"
#include "schedule/ready_list.h"
#include "schedule/reservations.h"
#include "support/number.h"

enum { KEYS_PER_STEP = 16, MOST_PULLS = 8 };

void place_by_keys(const Problem *problem, const int64_t *keys, Solution *solution) {
  Arena *arena = arena_create();
  place_in_order(arena, problem, order_by_priority(arena, problem, keys), NULL, solution);
  arena_destroy(arena);
}

// Sets each key to the operation's start once the schedule is packed against its end.
static void pack_backwards(const Problem *problem, const Solution *from, int64_t *keys,
                           uint64_t *seed) {
  Arena *arena = arena_create();
  uint32_t count = problem->operations.count;
  const Operation *operations = problem->operations.items;
  int32_t end = 0;
  for (uint32_t index = 0; index < count; index++) {
    int64_t finish = (int64_t)from->starts[index].step + operations[index].occupancy;
    keys[index] = finish * KEYS_PER_STEP + (int64_t)(random_next(seed) % KEYS_PER_STEP);
    end = MAX(end, (int32_t)(from->length + operations[index].occupancy));
  }
  const uint32_t *order = order_by_priority(arena, problem, keys);
  Solution latest = solution_create(arena, problem, 0), mirror = solution_create(arena, problem, 0);
  Reservations reservations = reservations_begin(arena, problem, &mirror);
  for (uint32_t position = count; position--;) {
    place_latest(&reservations, end, from->length, order[position], &latest);
    keys[order[position]] = (int64_t)latest.starts[order[position]].step * KEYS_PER_STEP;
  }
  arena_destroy(arena);
}

// Never leaves a unit idle while work is ready, so no gaps arise that are too short to use.
static void serve_by_keys(const Problem *problem, const int64_t *keys, Solution *solution) {
  Arena *arena = arena_create();
  Solution served = serve_by_priority(arena, problem, keys);
  solution_assign(problem, solution, &served);
  arena_destroy(arena);
}

// Pulls a few operations forward with all that they wait for, which noise alone never would.
static void pull_forward(const Problem *problem, uint32_t length, int64_t *keys, uint64_t *seed) {
  uint32_t count = problem->operations.count;
  for (uint64_t pulls = 1 + random_next(seed) % MOST_PULLS; pulls; pulls--) {
    uint64_t index = random_next(seed) % count;
    keys[index] -= (int64_t)(random_next(seed) % length) * KEYS_PER_STEP;
  }
  for (uint32_t index = count; index--;) {
    EdgeVector edges = edges_out_of(problem, index);
    FOR_EACH (edge, edges)
      if (!edge->distance)
        keys[index] = MIN(keys[index], keys[edge->to] - (int64_t)edge->latency * KEYS_PER_STEP);
  }
}

uint32_t improve_schedule(const Problem *problem, Solution *best, uint32_t goal, uint32_t rounds) {
  // In steps. Noise of one step only breaks ties.
  static const uint32_t noises[] = {1, 1, 2, 1, 3, 1, 2, 1, 6, 1};
  Arena *arena = arena_create();
  int64_t *keys = NEW_ARRAY(arena, int64_t, problem->operations.count);
  Solution current = solution_create(arena, problem, 0), trial = solution_create(arena, problem, 0);
  solution_assign(problem, &current, best);
  uint64_t seed = 0;
  uint32_t round = 0;
  for (; round < rounds && best->length > goal; round++) {
    pack_backwards(problem, &current, keys, &seed);
    uint32_t noise = noises[round % COUNT_OF(noises)] * KEYS_PER_STEP;
    for (uint32_t index = 0; index < problem->operations.count; index++)
      keys[index] += (int64_t)(random_next(&seed) % noise);
    if (round % 2)
      pull_forward(problem, best->length, keys, &seed);
    (round % 3 ? place_by_keys : serve_by_keys)(problem, keys, &trial);
    if (trial.length <= best->length)
      solution_assign(problem, &current, &trial);
    if (trial.length < best->length)
      solution_assign(problem, best, &trial);
  }
  arena_destroy(arena);
  return round;
}

static bool is_exit(const Problem *problem, uint32_t index) {
  return problem->operations.items[index].resource == NO_RESOURCE &&
         !edges_out_of(problem, index).count;
}

static bool is_no_worse(const Problem *problem, const Solution *trial, const Solution *best) {
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (is_exit(problem, index) && trial->starts[index].step > best->starts[index].step)
      return false;
  return trial->length <= best->length;
}

// The exit's ancestors go first, and the rest keep their order.
static void favour(const Problem *problem, uint32_t exit, const Solution *reference,
                   const Solution *best, int64_t *keys) {
  for (uint32_t index = problem->operations.count; index--;) {
    bool is_needed = index == exit;
    EdgeVector edges = edges_out_of(problem, index);
    FOR_EACH (edge, edges)
      is_needed |= !edge->distance && keys[edge->to] < 0;
    keys[index] = is_needed ? (int64_t)reference->starts[index].step - reference->length
                            : best->starts[index].step;
  }
}

void hasten_exits(const Problem *problem, const Solution *reference, Solution *best) {
  enum { MOST_TRIES = 8 };
  Arena *arena = arena_create();
  int64_t *keys = NEW_ARRAY(arena, int64_t, problem->operations.count);
  Solution trial = solution_create(arena, problem, 0);
  for (uint32_t exit = 0, tries = 0; exit < problem->operations.count && tries < MOST_TRIES; exit++)
    if (is_exit(problem, exit) && best->starts[exit].step > reference->starts[exit].step) {
      tries++;
      favour(problem, exit, reference, best, keys);
      place_by_keys(problem, keys, &trial);
      if (is_no_worse(problem, &trial, best))
        solution_assign(problem, best, &trial);
    }
  arena_destroy(arena);
}
