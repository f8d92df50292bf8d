#include "analysis/traffic.h"

#include "analysis/chances.h"
#include "support/distribution.h"
#include "support/number.h"
#include "support/walks.h"

#include <math.h>

#define LEAST_TRAFFIC 1e-100

double exits_traffic(const Graph *graph, NodeVector exits) {
  double total = 0;
  FOR_EACH (exit, exits)
    total += graph_node(graph, *exit)->traffic;
  return total;
}

double block_runs(const Graph *graph, BlockId block) {
  return exits_traffic(graph, graph_block(graph, block)->exits);
}

void traffic_solve(const LoopForest *forest) {
  Arena *arena = arena_create();
  const Graph *graph = forest->graph;
  BlockVector order = forest->dominators.order;
  HopVector *hops = NEW_ARRAY(arena, HopVector, order.count);
  for (uint32_t position = 0; position < order.count; position++) {
    double total = block_runs(graph, order.items[position]);
    FOR_EACH (exit, graph_block(graph, order.items[position])->exits) {
      Node *node = graph_node(graph, *exit);
      node->traffic = fmax(node->traffic / total, LEAST_TRAFFIC);
      PUSH(arena, &hops[position],
           (Hop){forest->dominators.position[node->attribute], node->traffic});
    }
  }
  const double *visits = walk_visits(arena, hops, order.count, false);
  for (uint32_t position = 0; position < order.count; position++)
    FOR_EACH (exit, graph_block(graph, order.items[position])->exits)
      graph_node(graph, *exit)->traffic *= visits[position];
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
