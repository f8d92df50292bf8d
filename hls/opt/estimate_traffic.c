// From the odds and laws that the source or a profile gives to the traffic of every exit. What they
// leave open is inferred from trip counts and from constants, or else guessed. A guess at how often
// something repeats is marked, since no expected latency may rest on it.
#include "analysis/chances.h"
#include "analysis/dispatch.h"
#include "analysis/induction.h"
#include "analysis/loop_accesses.h"
#include "analysis/traffic.h"
#include "opt/passes.h"
#include "support/distribution.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>

typedef struct {
  Arena *arena, *lasting;
  Graph *graph;
  LoopForest forest;
  bool *is_open;        // for each block, whether it branches and nothing says how
  Dispatch *dispatches; // for each block
  bool *is_settled;     // for each header, whether its trips are known whatever its branches do
  bool *may_return;     // for each block
  TripTargetVector targets;
} Estimator;

static void find_returning_blocks(Estimator *estimator) {
  estimator->may_return = NEW_ARRAY(estimator->arena, bool, estimator->graph->blocks.count);
  BlockVector pending = {0};
  PUSH(estimator->arena, &pending, ENTRY_BLOCK);
  while (pending.count) {
    BlockId target = POP(&pending);
    FOR_EACH (exit, estimator->forest.incoming[target]) {
      BlockId source = graph_node(estimator->graph, *exit)->block;
      if (!estimator->may_return[source])
        PUSH(estimator->arena, &pending, source);
      estimator->may_return[source] = true;
    }
  }
}

// As when a stack runs out.
static bool leads_nowhere(const Estimator *estimator, NodeId exit) {
  const Node *node = graph_node(estimator->graph, exit);
  return estimator->may_return[node->block] && !estimator->may_return[node->attribute];
}

static void fill_in_odds(Estimator *estimator) {
  const LoopForest *forest = &estimator->forest;
  const double *chances = exit_chances(estimator->arena, forest);
  const NodeVector *accesses = accesses_by_memory(estimator->arena, forest);
  FOR_EACH (block, forest->dominators.order) {
    bool is_stated = block_runs(estimator->graph, *block) > 0;
    uint32_t ways = 0;
    FOR_EACH (exit, graph_block(estimator->graph, *block)->exits) {
      ways += !leads_nowhere(estimator, *exit);
      graph_node(estimator->graph, *exit)->traffic =
          leads_nowhere(estimator, *exit) && !is_stated ? SELDOM : chances[*exit];
    }
    if (is_stated || ways < 2)
      continue;
    estimator->dispatches[*block] = find_dispatch(estimator->arena, forest, accesses, *block);
    estimator->is_open[*block] = !estimator->dispatches[*block].count;
  }
}

static NodeVector open_exits(const Estimator *estimator, const Loop *loop) {
  NodeVector open = {0};
  FOR_EACH (exit, loop->exits)
    if (estimator->is_open[graph_node(estimator->graph, *exit)->block] &&
        !leads_nowhere(estimator, *exit))
      PUSH(estimator->arena, &open, *exit);
  return open;
}

// The trips of a loop that may end at each by one chance, and ends at its bound for certain.
static const Distribution *bounded_law(Arena *arena, double leaving, uint64_t bound) {
  enum { LONGEST_TABLE = 4096, FAR = 20 }; // in mean counts, beyond which a bound does not matter
  VECTOR(CountChance) outcomes = {0};
  uint64_t step = divide_up(bound, LONGEST_TABLE);
  double staying = 1, through_step = pow(1 - leaving, (double)step);
  for (uint64_t trips = divide_up(step, 2); trips < bound; trips += step) {
    PUSH(arena, &outcomes, (CountChance){trips, staying * (1 - through_step)});
    staying *= through_step;
  }
  PUSH(arena, &outcomes, (CountChance){bound, staying});
  Distribution *law = NEW(arena, Distribution);
  *law = step > 1 && leaving * (double)bound > FAR
             ? distribution_geometric(1, 1 - leaving)
             : distribution_of_outcomes(outcomes.items, outcomes.count);
  return law;
}

// Zero where nothing tells them but the loop's branches.
static double told_trips(const Estimator *estimator, const Loop *loop, NodeVector open) {
  const Graph *graph = estimator->graph;
  LoopFacts *facts = loop_facts(graph, loop);
  TripCount count = count_trips(&estimator->forest, loop);
  BlockId latch = loop_latch(graph, loop);
  bool only_counter_is_open =
      !open.count || (open.count == 1 && graph_node(graph, open.items[0])->block == latch);
  if (count.is_exact) {
    facts->law = NULL;
    return (double)count.bound;
  }
  if (!facts->law && loop_wishes(facts)->trip_count)
    return loop_hinted_trips(facts);
  if (!facts->law && count.bound && only_counter_is_open) {
    double stated = exits_traffic(graph, loop->exits) - exits_traffic(graph, open);
    double leaving = fmin(fmax(stated / block_runs(graph, loop->header), 0), 1);
    facts->law = bounded_law(estimator->lasting, leaving, count.bound);
  }
  double mean = facts->law ? distribution_mean(facts->law) : 0;
  return count.bound ? fmin(mean, (double)count.bound) : mean;
}

// The open exits take what the stated ones leave over. If that is not enough, all give way.
static void find_targets(Estimator *estimator) {
  TripTargetVector lenient = {0};
  traffic_solve(&estimator->forest);
  FOR_EACH (each, estimator->forest.loops) {
    const Loop *loop = *each;
    NodeVector open = open_exits(estimator, loop);
    double trips = loop->exits.count ? told_trips(estimator, loop, open) : 0;
    estimator->is_settled[loop->header] = trips > 0;
    loop_facts(estimator->graph, loop)->is_foreseen = loop->exits.count;
    if (trips == 0)
      continue;
    PUSH(estimator->arena, &lenient, (TripTarget){loop, trips, open});
    PUSH(estimator->arena, &estimator->targets, (TripTarget){loop, trips, loop->exits});
  }
  traffic_meet_trips(&estimator->forest, lenient);
}

// A dispatch that its causes do not explain is open after all. Returns whether anything changed.
static bool follow_dispatch(const Estimator *estimator, BlockId block, const double *traffic) {
  enum { PARTS = 10000 };
  NodeVector exits = graph_block(estimator->graph, block)->exits;
  if (!traffic || traffic[exits.items[0]] == 0) {
    estimator->dispatches[block].count = 0;
    estimator->is_open[block] = true;
    return true;
  }
  bool changed = false;
  FOR_EACH (exit, exits) {
    Node *node = graph_node(estimator->graph, *exit);
    changed |= fabs(node->traffic - traffic[*exit]) * PARTS > traffic[*exit];
    node->traffic = traffic[*exit];
  }
  return changed;
}

static void settle_dispatches(const Estimator *estimator) {
  enum { MOST_ROUNDS = 20 };
  bool changed = true;
  for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
    const double *traffic =
        dispatch_traffic(estimator->arena, &estimator->forest, estimator->dispatches);
    changed = false;
    FOR_EACH (block, estimator->forest.dominators.order)
      if (estimator->dispatches[*block].count)
        changed |= follow_dispatch(estimator, *block, traffic);
    traffic_meet_trips(&estimator->forest, estimator->targets);
  }
}

// Whether some way on from a branch comes back to it, or before it, without meeting the others.
static bool decides_a_repeat(const Estimator *estimator, BlockId branch) {
  enum { LONGEST_WALK = 256 };
  const Dominators *dominators = &estimator->forest.dominators;
  Map is_seen = {0};
  Heap ahead = {0};
  uint32_t ends = 0, repeats = 0;
  BlockId block = branch;
  for (uint32_t steps = 0; steps < LONGEST_WALK; steps++) {
    FOR_EACH (exit, graph_block(estimator->graph, block)->exits) {
      BlockId target = graph_node(estimator->graph, *exit)->attribute;
      if (leads_nowhere(estimator, *exit) || (*map_slot(estimator->arena, &is_seen, target))++)
        continue;
      bool is_end = dominators->position[target] <= dominators->position[branch];
      ends += is_end;
      repeats += is_end && target != ENTRY_BLOCK;
      if (!is_end)
        heap_push(estimator->arena, &ahead, dominators->position[target], target);
    }
    if (ends + ahead.count <= 1 || !ahead.count)
      break;
    block = heap_pop(&ahead).index;
  }
  return repeats && ends + ahead.count > 1;
}

static void mark_guesses(const Estimator *estimator) {
  Graph *graph = estimator->graph;
  FOR_EACH (loop, estimator->forest.loops)
    if (!estimator->is_settled[(*loop)->header] && open_exits(estimator, *loop).count)
      loop_facts(graph, *loop)->is_foreseen = false;
  FOR_EACH (block, estimator->forest.dominators.order) {
    const Loop *loop = estimator->forest.innermost[*block];
    bool is_guess = estimator->is_open[*block] && !(loop && estimator->is_settled[loop->header]);
    if (is_guess && !estimator->forest.is_reducible && block_runs(graph, *block) > NEGLIGIBLE &&
        decides_a_repeat(estimator, *block))
      graph->traffic = TRAFFIC_GUESSED;
  }
}

bool estimate_traffic(Optimizer *optimizer) {
  if (optimizer->graph->traffic != TRAFFIC_AS_ODDS)
    return false;
  run_pass(optimizer, shape_loops);
  Arena *arena = optimizer->scratch;
  Graph *graph = optimizer->graph;
  Estimator estimator = {arena,
                         optimizer->arena,
                         graph,
                         loops_find(arena, graph),
                         NEW_ARRAY(arena, bool, graph->blocks.count),
                         NEW_ARRAY(arena, Dispatch, graph->blocks.count),
                         .is_settled = NEW_ARRAY(arena, bool, graph->blocks.count)};
  find_returning_blocks(&estimator);
  fill_in_odds(&estimator);
  find_targets(&estimator);
  settle_dispatches(&estimator);
  graph->traffic = TRAFFIC_KNOWN;
  mark_guesses(&estimator);
  return true;
}
