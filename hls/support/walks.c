// The equations are solved by elimination, last node first. What is then left of a node is its
// chances of coming back to earlier ones: for a block of code, the headers of the loops around it.
// Unless the walk forks, nothing is subtracted, so a chance of one in a billion loses no digits.
#include "support/walks.h"

#include "support/heap.h"

#include <math.h>

#define LEAST_CHANCE 1e-100
#define MOST_VISITS 1e100
#define ROUNDING 1e-13

typedef struct {
  HopVector earlier; // the first earlier node that a walk from here comes to
  HopVector later;   // the later nodes that it enters from outside what follows them
  double gain;       // the visits to this node before that
} Row;

typedef struct {
  Arena *arena;
  bool may_fork;
  Row *rows;
  double *chances; // of the row at hand, by node
  Heap nodes;      // that have one, last first
} Solver;

static void add_hops(Solver *solver, HopVector hops, double chance) {
  FOR_EACH (hop, hops) {
    if (solver->chances[hop->node] == 0)
      heap_push(solver->arena, &solver->nodes, -(int64_t)hop->node, hop->node);
    solver->chances[hop->node] += fmax(chance * hop->chance, LEAST_CHANCE);
  }
}

// Returns false if the visits have no end.
static bool eliminate(Solver *solver, uint32_t node) {
  Row *row = &solver->rows[node];
  double leaving = 0, staying = 0;
  while (solver->nodes.count) {
    uint32_t other = heap_pop(&solver->nodes).index;
    Hop hop = {other, solver->chances[other]};
    solver->chances[other] = 0;
    if (other < node) {
      PUSH(solver->arena, &row->earlier, hop);
      leaving += hop.chance;
    } else if (other > node) {
      PUSH(solver->arena, &row->later, hop);
      add_hops(solver, solver->rows[other].earlier, hop.chance);
    } else if (node) {
      staying = hop.chance;
    }
  }
  bool is_trap = leaving == 0 && fabs(1 - staying) < ROUNDING;
  double pivot = is_trap || !node ? 1 : solver->may_fork ? 1 - staying : leaving;
  if (solver->may_fork && pivot < ROUNDING)
    return false;
  row->gain = pivot > 0 ? 1 / pivot : 1;
  FOR_EACH (hop, row->earlier)
    hop->chance *= row->gain;
  if (leaving == 0)
    PUSH(solver->arena, &row->earlier, (Hop){0, 1});
  return true;
}

double *walk_visits(Arena *arena, const HopVector *hops, uint32_t count, bool may_fork) {
  Solver solver = {
      arena, may_fork, NEW_ARRAY(arena, Row, count), NEW_ARRAY(arena, double, count), {0}};
  for (uint32_t node = count; node--;) {
    add_hops(&solver, hops[node], 1);
    if (!eliminate(&solver, node))
      return NULL;
  }
  double *visits = NEW_ARRAY(arena, double, count);
  visits[0] = 1;
  for (uint32_t node = 0; node < count; node++) {
    visits[node] = fmax(fmin(visits[node] * solver.rows[node].gain, MOST_VISITS), LEAST_CHANCE);
    FOR_EACH (hop, solver.rows[node].later)
      visits[hop->node] += visits[node] * hop->chance;
  }
  return visits;
}
