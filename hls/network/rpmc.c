// RPMC: cuts the graph where few tokens cross, all of them forwards, and then each side. A side has
// a quarter of the nodes or more. The cuts tried are round a node's descendants or ancestors, and
// those of the order so far.
#include "network/orders.h"
#include "support/number.h"

#include <string.h>

enum { MOST_SEEDS = 128 };

typedef enum { SIDE_OUTSIDE, SIDE_EARLIER, SIDE_LATER } CutSide;

typedef struct {
  const RateGraph *graph;
  IndexVector nodes;           // being cut, in topological order
  CutSide *sides, *best_sides; // by node
  int64_t *surpluses;          // by node: tokens given less tokens taken, among these nodes
  int64_t best_tokens;
  uint32_t *spare;
} Cutting;

static bool touches(const Cutting *cutting, uint32_t node, IndexVector queues, CutSide side) {
  FOR_EACH (queue, queues)
    if (cutting->sides[queue_other_end(&cutting->graph->queues.items[*queue], node)] == side)
      return true;
  return false;
}

static uint32_t least_side(const Cutting *cutting) { return MAX(cutting->nodes.count / 4, 1U); }

// The tokens that cross are the surpluses of the earlier side.
static void offer_cut(Cutting *cutting) {
  int64_t tokens = 0;
  uint32_t earlier = 0;
  FOR_EACH (node, cutting->nodes)
    if (cutting->sides[*node] == SIDE_EARLIER) {
      tokens += cutting->surpluses[*node];
      earlier++;
    }
  if (tokens >= cutting->best_tokens ||
      MIN(earlier, cutting->nodes.count - earlier) < least_side(cutting))
    return;
  cutting->best_tokens = tokens;
  FOR_EACH (node, cutting->nodes)
    cutting->best_sides[*node] = cutting->sides[*node];
}

// Grows one side from a seed, then lets other nodes cross over where that saves tokens.
static void try_seed(Cutting *cutting, uint32_t seed, CutSide grown) {
  bool goes_forward = grown == SIDE_LATER;
  CutSide other = goes_forward ? SIDE_EARLIER : SIDE_LATER;
  uint32_t count = cutting->nodes.count, others = 0;
  for (uint32_t step = 0; step < count; step++) {
    uint32_t index = cutting->nodes.items[goes_forward ? step : count - 1 - step];
    const RateNode *node = &cutting->graph->nodes.items[index];
    bool joins = index == seed ||
                 touches(cutting, index, goes_forward ? node->inputs : node->outputs, grown);
    cutting->sides[index] = joins ? grown : other;
    others += !joins;
  }
  for (uint32_t step = 0; step < count && others > least_side(cutting); step++) {
    uint32_t index = cutting->nodes.items[goes_forward ? count - 1 - step : step];
    const RateNode *node = &cutting->graph->nodes.items[index];
    int64_t saving = goes_forward ? cutting->surpluses[index] : -cutting->surpluses[index];
    if (cutting->sides[index] == other && saving > 0 &&
        !touches(cutting, index, goes_forward ? node->outputs : node->inputs, other)) {
      cutting->sides[index] = grown;
      others--;
    }
  }
  offer_cut(cutting);
}

static void try_order(Cutting *cutting) {
  uint32_t count = cutting->nodes.count, best_length = 0;
  int64_t tokens = 0, least = INT64_MAX;
  for (uint32_t length = 1; length <= count - least_side(cutting); length++) {
    tokens += cutting->surpluses[cutting->nodes.items[length - 1]];
    if (length >= least_side(cutting) && tokens < least) {
      least = tokens;
      best_length = length;
    }
  }
  for (uint32_t place = 0; place < count; place++)
    cutting->sides[cutting->nodes.items[place]] = place < best_length ? SIDE_EARLIER : SIDE_LATER;
  offer_cut(cutting);
}

static void find_surpluses(Cutting *cutting) {
  const RateGraph *graph = cutting->graph;
  FOR_EACH (node, cutting->nodes) {
    cutting->sides[*node] = SIDE_EARLIER;
    cutting->surpluses[*node] = 0;
  }
  FOR_EACH (node, cutting->nodes)
    FOR_EACH (output, graph->nodes.items[*node].outputs) {
      const RateQueue *queue = &graph->queues.items[*output];
      if (cutting->sides[queue->target] == SIDE_OUTSIDE)
        continue;
      cutting->surpluses[*node] += (int64_t)queue_tokens(graph, queue);
      cutting->surpluses[queue->target] -= (int64_t)queue_tokens(graph, queue);
    }
}

// Moves the earlier side of the best cut to the front, and returns its size.
static uint32_t apply_cut(Cutting *cutting) {
  uint32_t earlier = 0, later = 0;
  FOR_EACH (node, cutting->nodes) {
    cutting->sides[*node] = SIDE_OUTSIDE;
    if (cutting->best_sides[*node] == SIDE_EARLIER)
      cutting->nodes.items[earlier++] = *node;
    else
      cutting->spare[later++] = *node;
  }
  memcpy(cutting->nodes.items + earlier, cutting->spare, later * sizeof(uint32_t));
  return earlier;
}

static void partition(Cutting *cutting, IndexVector nodes) {
  if (nodes.count <= 2)
    return;
  cutting->nodes = nodes;
  cutting->best_tokens = INT64_MAX;
  find_surpluses(cutting);
  try_order(cutting);
  for (uint32_t place = 0; place < nodes.count; place += divide_up(nodes.count, MOST_SEEDS)) {
    try_seed(cutting, nodes.items[place], SIDE_LATER);
    try_seed(cutting, nodes.items[place], SIDE_EARLIER);
  }
  uint32_t earlier = apply_cut(cutting);
  partition(cutting, (IndexVector){.items = nodes.items, .count = earlier});
  partition(cutting, (IndexVector){.items = nodes.items + earlier, .count = nodes.count - earlier});
}

IndexVector rpmc_order(Arena *arena, const RateGraph *graph) {
  uint32_t count = graph->nodes.count;
  Cutting cutting = {.graph = graph,
                     .sides = NEW_ARRAY(arena, CutSide, count),
                     .best_sides = NEW_ARRAY(arena, CutSide, count),
                     .surpluses = NEW_ARRAY(arena, int64_t, count),
                     .spare = NEW_ARRAY(arena, uint32_t, count)};
  IndexVector order = {0};
  for (uint32_t node = 0; node < count; node++)
    PUSH(arena, &order, node);
  partition(&cutting, order);
  return order;
}
