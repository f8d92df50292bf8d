// Where nothing tells, code is taken to enter loops and stay in them, and a value to be seldom
// equal to a constant.
#include "analysis/chances.h"

#include "analysis/predicates.h"
#include "analysis/traffic.h"

#include <math.h>

#define CHANCE_OF_A_CASE 0.25
#define LEAST_CHANCE 0.125 // of a condition, so that none outweighs the bias for loops

enum { LOOP_BIAS = 32 };

static double condition_chance(const Graph *graph, NodeId condition) {
  Literals literals = condition_literals(graph, condition, true);
  double chance = 1;
  FOR_EACH (literal, literals) {
    bool is_case = node_is_case(graph, literal->node);
    chance *= !is_case ? 0.5 : literal->is_set ? CHANCE_OF_A_CASE : 1 - CHANCE_OF_A_CASE;
  }
  return fmax(chance, LEAST_CHANCE);
}

// A long counted loop under a condition, in a loop that the data ends, mostly refills or flushes
// a buffer that the other iterations use a word at a time. Returns those words, or zero.
static double buffer_words(const Graph *graph, const Loop *from, const Loop *to) {
  enum { LONG_LOOP = 256 };
  const LoopFacts *facts = loop_facts(graph, to);
  double words = (double)facts->trip_count * fmax(facts->copies, 1);
  return from && !loop_facts(graph, from)->trip_count && words >= LONG_LOOP ? words : 0;
}

static double entry_weight(const Graph *graph, const Loop *from, const Loop *to) {
  double words = buffer_words(graph, from, to);
  return words > 0 ? 1 / words : LOOP_BIAS;
}

static double exit_weight(const LoopForest *forest, NodeId exit) {
  const Node *node = graph_node(forest->graph, exit);
  const Loop *from = forest->innermost[node->block], *to = forest->innermost[node->attribute];
  if (to && to != from && !to->exits.count) // it never ends, as after a failure
    return 1.0 / (LOOP_BIAS * LOOP_BIAS);
  double weight = 1;
  for (const Loop *left = from; left && !loop_contains(forest, left, node->attribute);
       left = left->parent)
    weight /= LOOP_BIAS;
  if (weight < 1)
    return weight;
  return to != from ? entry_weight(forest->graph, from, to)
                    : 2 * condition_chance(forest->graph, node->operands[PREDICATE]);
}

// Exits that have traffic share what was guessed for them by that.
static void follow_traffic(const Graph *graph, NodeVector exits, double *chances) {
  double guessed = 0, traffic = exits_traffic(graph, exits);
  FOR_EACH (exit, exits)
    guessed += graph_node(graph, *exit)->traffic > 0 ? chances[*exit] : 0;
  FOR_EACH (exit, exits)
    if (graph_node(graph, *exit)->traffic > 0)
      chances[*exit] = guessed * graph_node(graph, *exit)->traffic / traffic;
}

double *exit_chances(Arena *arena, const LoopForest *forest) {
  double *chances = NEW_ARRAY(arena, double, forest->graph->nodes.count);
  FOR_EACH (block, forest->dominators.order) {
    NodeVector exits = graph_block(forest->graph, *block)->exits;
    double total = 0;
    FOR_EACH (exit, exits)
      total += chances[*exit] = fmax(exit_weight(forest, *exit), 1e-30);
    FOR_EACH (exit, exits)
      chances[*exit] /= total;
    if (forest->graph->traffic != TRAFFIC_UNKNOWN)
      follow_traffic(forest->graph, exits, chances);
  }
  return chances;
}

bool loop_is_seldom_entered(const LoopForest *forest, const Loop *loop) {
  const Graph *graph = forest->graph;
  return !graph_has_traffic(graph) && buffer_words(graph, loop->parent, loop) > 0 &&
         !dominates(&forest->dominators, loop->header, loop_latch(graph, loop->parent));
}

double likely_runs_of(const LoopForest *forest, BlockId block) {
  const Graph *graph = forest->graph;
  if (graph_has_traffic(graph))
    return block_runs(graph, block);
  double runs = 1;
  for (const Loop *loop = forest->innermost[block]; loop; loop = loop->parent) {
    runs *= loop_facts(graph, loop)->likely_trips;
    if (loop_is_seldom_entered(forest, loop))
      runs /= buffer_words(graph, loop->parent, loop);
  }
  return runs;
}
