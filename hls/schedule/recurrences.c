#include "schedule/recurrences.h"

#include "support/components.h"
#include "support/number.h"

uint32_t *find_components(Arena *arena, const Problem *problem) {
  uint32_t count = problem->operations.count;
  IndexVector *successors = NEW_ARRAY(arena, IndexVector, count);
  for (uint32_t operation = 0; operation < count; operation++) {
    EdgeVector edges = edges_out_of(problem, operation);
    FOR_EACH (edge, edges)
      PUSH(arena, &successors[operation], edge->to);
  }
  Components found = strong_components(arena, count, successors);
  for (uint32_t operation = 0; operation < count; operation++)
    found.component_of[operation] = found.roots.items[found.component_of[operation]];
  return found.component_of;
}

// Whether the starts of a recurrence settle at this interval, rather than drift for ever.
static bool settles(const Problem *problem, const uint32_t *components, IndexVector operations,
                    Solution *trial) {
  enum { MOST_ROUNDS = 40 };
  FOR_EACH (operation, operations)
    trial->starts[*operation] = (Moment){0};
  for (uint32_t round = 0; round < MIN(2 * operations.count + 2, (uint32_t)MOST_ROUNDS); round++) {
    bool has_moved = false;
    FOR_EACH (operation, operations) {
      Moment start = trial->starts[*operation];
      EdgeVector edges = edges_into(problem, *operation);
      FOR_EACH (edge, edges)
        if (components[edge->from] == components[*operation] &&
            moment_precedes(start, edge_release(problem, trial, edge)))
          start = edge_release(problem, trial, edge);
      start = moment_that_fits(problem, *operation, start);
      has_moved |= moment_precedes(trial->starts[*operation], start);
      trial->starts[*operation] = start;
    }
    if (!has_moved)
      return true;
  }
  return false;
}

RecurrenceVector recurrences_find(Arena *arena, const Problem *problem, uint32_t least,
                                  uint32_t most) {
  uint32_t *components = find_components(arena, problem);
  IndexVector *members = NEW_ARRAY(arena, IndexVector, problem->operations.count);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    PUSH(arena, &members[components[index]], index);
  Solution trial = solution_create(arena, problem, 0);
  RecurrenceVector recurrences = {0};
  for (uint32_t root = 0; root < problem->operations.count; root++) {
    if (members[root].count < 2)
      continue;
    uint32_t low = least, high = most;
    for (trial.interval = low; low < high; trial.interval = (low + high) / 2)
      if (settles(problem, components, members[root], &trial))
        high = trial.interval;
      else
        low = trial.interval + 1;
    PUSH(arena, &recurrences, (Recurrence){members[root], low});
  }
  return recurrences;
}
