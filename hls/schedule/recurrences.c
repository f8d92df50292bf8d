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

typedef struct {
  const Problem *problem;
  const uint32_t *components;
  Solution trial, lap;
  const Edge **causes; // for each operation, the edge that last moved it
  const Edge **trail;
  uint32_t *visits, walk; // the last walk along causes that passed each operation
} Relaxation;

// Returns whether the operation has to start later than it did.
static bool relax(Relaxation *state, uint32_t operation) {
  Moment before = state->trial.starts[operation], start = before;
  EdgeVector edges = edges_into(state->problem, operation);
  FOR_EACH (edge, edges) {
    if (state->components[edge->from] != state->components[operation])
      continue;
    Moment release = edge_release(state->problem, &state->trial, edge);
    if (moment_precedes(start, release)) {
      start = release;
      state->causes[operation] = edge;
    }
  }
  state->trial.starts[operation] = moment_that_fits(state->problem, operation, start);
  return moment_precedes(before, start);
}

// Whether the causes of an operation's move go round a cycle that loses a whole step in each lap.
static bool drifts(Relaxation *state, uint32_t operation) {
  uint32_t length = 0;
  for (state->walk++; state->visits[operation] != state->walk;) {
    if (!state->causes[operation])
      return false;
    state->visits[operation] = state->walk;
    state->trail[length++] = state->causes[operation];
    operation = state->causes[operation]->from;
  }
  Moment start = state->lap.starts[operation] = state->trial.starts[operation];
  state->lap.interval = state->trial.interval;
  const Edge *edge;
  do {
    edge = state->trail[--length];
    state->lap.starts[edge->to] =
        moment_that_fits(state->problem, edge->to, edge_release(state->problem, &state->lap, edge));
  } while (edge->to != operation);
  return !moment_precedes(state->lap.starts[operation], (Moment){start.step + 1, start.time});
}

// Whether the starts of a recurrence settle at this interval, rather than drift for ever.
static bool settles(Relaxation *state, IndexVector operations, uint32_t interval) {
  enum { MOST_ROUNDS = 40 };
  state->trial.interval = interval;
  FOR_EACH (operation, operations) {
    state->trial.starts[*operation] = (Moment){0};
    state->causes[*operation] = NULL;
  }
  for (uint32_t round = 0; round < MIN(2 * operations.count + 2, (uint32_t)MOST_ROUNDS); round++) {
    const uint32_t *moved = NULL;
    FOR_EACH (operation, operations)
      moved = relax(state, *operation) ? operation : moved;
    if (!moved || drifts(state, *moved))
      return !moved;
  }
  return false;
}

RecurrenceVector recurrences_find(Arena *arena, const Problem *problem, uint32_t least,
                                  uint32_t most) {
  uint32_t count = problem->operations.count;
  Relaxation state = {problem,
                      find_components(arena, problem),
                      solution_create(arena, problem, 0),
                      solution_create(arena, problem, 0),
                      NEW_ARRAY(arena, const Edge *, count),
                      NEW_ARRAY(arena, const Edge *, count),
                      .visits = NEW_ARRAY(arena, uint32_t, count)};
  IndexVector *members = NEW_ARRAY(arena, IndexVector, count);
  for (uint32_t index = 0; index < count; index++)
    PUSH(arena, &members[state.components[index]], index);
  RecurrenceVector recurrences = {0};
  for (uint32_t root = 0; root < count; root++) {
    if (members[root].count < 2)
      continue;
    uint32_t low = least, high = most;
    for (uint32_t interval = low; low < high; interval = (low + high) / 2)
      if (settles(&state, members[root], interval))
        high = interval;
      else
        low = interval + 1;
    PUSH(arena, &recurrences, (Recurrence){members[root], low});
  }
  return recurrences;
}
