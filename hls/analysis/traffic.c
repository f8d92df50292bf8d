// The walk's equations are solved by elimination, last block first. What is then left of a block
// is its chances of coming back to earlier ones, which are few: the headers of the loops around it.
// Nothing is subtracted, so a chance of one in a billion is as exact as any other.
#include "analysis/traffic.h"

#include "analysis/chances.h"
#include "support/distribution.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>

#define LEAST_TRAFFIC 1e-100
#define MOST_TRAFFIC 1e100

typedef struct {
  uint32_t position; // of a block, in reverse postorder
  double chance;
} Term;

typedef VECTOR(Term) TermVector;

typedef struct {
  TermVector earlier; // the first earlier block that a walk from here comes to
  TermVector later;   // the later blocks that it enters from outside what follows them
  double gain;        // the runs of this block before that
} Row;

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  Row *rows;
  double *chances; // of the row at hand, by position
  Heap positions;  // that have one, last first
} Solver;

double exits_traffic(const Graph *graph, NodeVector exits) {
  double total = 0;
  FOR_EACH (exit, exits)
    total += graph_node(graph, *exit)->traffic;
  return total;
}

double block_runs(const Graph *graph, BlockId block) {
  return exits_traffic(graph, graph_block(graph, block)->exits);
}

static void add_chance(Solver *solver, uint32_t position, double chance) {
  if (solver->chances[position] == 0)
    heap_push(solver->arena, &solver->positions, -(int64_t)position, position);
  solver->chances[position] += fmax(chance, LEAST_TRAFFIC);
}

// A loop that never ends counts as the end of the call.
static void eliminate(Solver *solver, uint32_t position) {
  const Dominators *dominators = &solver->forest->dominators;
  const Graph *graph = solver->forest->graph;
  BlockId block = dominators->order.items[position];
  double total = block_runs(graph, block), leaving = 0;
  FOR_EACH (exit, graph_block(graph, block)->exits) {
    Node *node = graph_node(graph, *exit);
    node->traffic /= total;
    add_chance(solver, dominators->position[node->attribute], node->traffic);
  }
  Row *row = &solver->rows[position];
  while (solver->positions.count) {
    uint32_t other = heap_pop(&solver->positions).index;
    Term term = {other, solver->chances[other]};
    solver->chances[other] = 0;
    if (other < position) {
      PUSH(solver->arena, &row->earlier, term);
      leaving += term.chance;
    } else if (other > position) {
      PUSH(solver->arena, &row->later, term);
      FOR_EACH (next, solver->rows[other].earlier)
        add_chance(solver, next->position, term.chance * next->chance);
    }
  }
  row->gain = leaving > 0 ? 1 / leaving : 1;
  FOR_EACH (term, row->earlier)
    term->chance *= row->gain;
  if (leaving == 0)
    PUSH(solver->arena, &row->earlier, (Term){0, 1});
}

void traffic_solve(const LoopForest *forest) {
  Arena *arena = arena_create();
  BlockVector order = forest->dominators.order;
  Solver solver = {arena,
                   forest,
                   NEW_ARRAY(arena, Row, order.count),
                   NEW_ARRAY(arena, double, order.count),
                   {0}};
  for (uint32_t position = order.count; position--;)
    eliminate(&solver, position);
  double *arrivals = NEW_ARRAY(arena, double, order.count);
  arrivals[0] = 1;
  for (uint32_t position = 0; position < order.count; position++) {
    double runs = fmin(arrivals[position] * solver.rows[position].gain, MOST_TRAFFIC);
    runs = fmax(runs, LEAST_TRAFFIC);
    FOR_EACH (term, solver.rows[position].later)
      arrivals[term->position] += runs * term->chance;
    FOR_EACH (exit, graph_block(forest->graph, order.items[position])->exits) {
      Node *node = graph_node(forest->graph, *exit);
      node->traffic = runs * fmax(node->traffic, LEAST_TRAFFIC);
    }
  }
  arena_destroy(arena);
}

// Exact where the loop is left only at its end. Returns whether it changed anything.
static bool adjust_exits(const Graph *graph, const TripTarget *target) {
  enum { PARTS = 10000 };
  double leaving = exits_traffic(graph, target->loop->exits),
         repeating = exits_traffic(graph, target->loop->back_edges),
         adjustable = exits_traffic(graph, target->adjustable);
  if (fabs(1 + (repeating / leaving) - target->trips) * PARTS < target->trips)
    return false;
  double wanted = repeating / fmax(target->trips - 1, SELDOM);
  double factor = fmax(wanted - (leaving - adjustable), wanted * SELDOM) / adjustable;
  FOR_EACH (exit, target->adjustable)
    graph_node(graph, *exit)->traffic *= factor;
  return true;
}

void traffic_meet_trips(const LoopForest *forest, TripTargetVector targets) {
  enum { MOST_ROUNDS = 30 };
  traffic_solve(forest);
  for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
    bool changed = false;
    FOR_EACH (target, targets)
      changed |= target->adjustable.count && adjust_exits(forest->graph, target);
    if (!changed)
      return;
    traffic_solve(forest);
  }
}

static bool all_have_traffic(const Graph *graph, NodeVector exits) {
  FOR_EACH (exit, exits)
    if (graph_node(graph, *exit)->traffic == 0)
      return false;
  return true;
}

// A foreseen loop's trips follow from its traffic, unless a pass has left a gap in that.
static double wanted_trips(const Graph *graph, const Loop *loop) {
  const LoopFacts *facts = loop_facts(graph, loop);
  if (facts->trip_count)
    return (double)facts->trip_count;
  bool is_whole = all_have_traffic(graph, loop->back_edges) && all_have_traffic(graph, loop->exits);
  return facts->is_foreseen && is_whole ? 0 : facts->likely_trips;
}

void traffic_balance(Graph *graph) {
  if (!graph_has_traffic(graph))
    return;
  Arena *arena = arena_create();
  LoopForest forest = loops_find(arena, graph);
  TripTargetVector targets = {0};
  FOR_EACH (loop, forest.loops)
    if (wanted_trips(graph, *loop) > 0)
      PUSH(arena, &targets, (TripTarget){*loop, wanted_trips(graph, *loop), (*loop)->exits});
  const double *chances = exit_chances(arena, &forest);
  FOR_EACH (block, forest.dominators.order)
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      graph_node(graph, *exit)->traffic = chances[*exit];
  traffic_meet_trips(&forest, targets);
  FOR_EACH (each, forest.loops) {
    LoopFacts *facts = loop_facts(graph, *each);
    if (facts->is_foreseen && !facts->trip_count)
      facts->likely_trips =
          block_runs(graph, (*each)->header) / exits_traffic(graph, (*each)->entries);
  }
  arena_destroy(arena);
}

// Without a law, each run is as likely to be the last as any other.
double foreseen_groups(const LoopFacts *facts, uint64_t done, uint64_t size) {
  uint64_t copies = MAX(facts->copies, 1U);
  if (facts->law)
    return distribution_mean_groups(facts->law, done * copies, size * copies);
  Distribution law =
      distribution_geometric(1, 1 - (1 / fmin(fmax(facts->likely_trips, 1), 0x1p50)));
  return distribution_mean_groups(&law, done, size);
}
