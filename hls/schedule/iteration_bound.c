// Howard's policy iteration. Each operation follows one edge, and so runs into one cycle; it
// changes edge while another leads to a slower cycle, or to the same one by a slower way.
#include "schedule/iteration_bound.h"

#include "schedule/recurrences.h"
#include "support/number.h"

#define TOLERANCE 1e-9

typedef struct {
  Arena *arena;
  const Problem *problem;
  const uint32_t *components;
  const Edge **policy;
  double *ratios, *potentials;
  uint32_t *visits, round;
  uint32_t slowest; // an operation on the slowest cycle of the policy
} Howard;

// In steps. The edge that hands a value to the next iteration takes no time of its own.
static double edge_time(const Problem *problem, const Edge *edge) {
  const Operation *source = &problem->operations.items[edge->from];
  if (!edge->is_data)
    return 0;
  double delay = source->is_opaque ? source->output_delay : source->input_delay;
  return edge->latency + delay / MAX(problem->budget, 1);
}

static double potential_through(const Howard *howard, const Edge *edge) {
  return edge_time(howard->problem, edge) - howard->ratios[edge->to] * edge->distance +
         howard->potentials[edge->to];
}

static void value_cycle(Howard *howard, uint32_t start) {
  double time = 0, distance = 0;
  uint32_t operation = start;
  do {
    time += edge_time(howard->problem, howard->policy[operation]);
    distance += howard->policy[operation]->distance;
    operation = howard->policy[operation]->to;
  } while (operation != start);
  howard->ratios[start] = time / distance;
  if (!howard->policy[howard->slowest] ||
      howard->ratios[start] > howard->ratios[howard->slowest] + TOLERANCE)
    howard->slowest = start;
}

// An operation that is on the path being walked is marked with the round, and one done with one
// more.
static void value_policy(Howard *howard) {
  IndexVector path = {0};
  howard->round += 2;
  for (uint32_t start = 0; start < howard->problem->operations.count; start++) {
    uint32_t end = start;
    for (; howard->policy[end] && howard->visits[end] < howard->round;
         end = howard->policy[end]->to) {
      howard->visits[end] = howard->round;
      PUSH(howard->arena, &path, end);
    }
    if (howard->visits[end] == howard->round)
      value_cycle(howard, end);
    while (path.count) {
      uint32_t operation = POP(&path);
      howard->visits[operation] = howard->round + 1;
      if (operation != end) {
        howard->ratios[operation] = howard->ratios[howard->policy[operation]->to];
        howard->potentials[operation] = potential_through(howard, howard->policy[operation]);
      }
    }
  }
}

static bool improve_policy(Howard *howard) {
  bool has_changed = false;
  FOR_EACH (edge, howard->problem->edges) {
    const Edge *current = howard->policy[edge->from];
    if (howard->components[edge->from] != howard->components[edge->to])
      continue;
    double gain = current ? howard->ratios[edge->to] - howard->ratios[current->to] : 1;
    if (gain > TOLERANCE ||
        (gain > -TOLERANCE &&
         potential_through(howard, edge) > potential_through(howard, current) + TOLERANCE)) {
      howard->policy[edge->from] = edge;
      has_changed = true;
    }
  }
  return has_changed;
}

IterationBound iteration_bound(Arena *arena, const Problem *problem) {
  uint32_t count = problem->operations.count;
  Howard howard = {arena,
                   problem,
                   find_components(arena, problem),
                   NEW_ARRAY(arena, const Edge *, count + 1),
                   NEW_ARRAY(arena, double, count),
                   NEW_ARRAY(arena, double, count),
                   NEW_ARRAY(arena, uint32_t, count),
                   0,
                   count};
  while (improve_policy(&howard)) {
    howard.slowest = count;
    value_policy(&howard);
  }
  IterationBound bound = {0};
  if (howard.slowest == count)
    return bound;
  bound.steps = howard.ratios[howard.slowest];
  for (uint32_t operation = howard.slowest; !bound.cycle.count || operation != howard.slowest;
       operation = howard.policy[operation]->to)
    PUSH(arena, &bound.cycle, operation);
  return bound;
}
