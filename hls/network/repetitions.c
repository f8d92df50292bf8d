// A spanning tree of each part gives every actor its firings as a fraction of the root's. The other
// arcs must agree with those.
#include "network/repetitions.h"

#include "network/rate_graph.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

// In lowest terms.
typedef struct {
  uint64_t numerator, denominator;
} Fraction;

typedef struct {
  Fraction firings;           // zero until it is reached
  const RateQueue *to_parent; // NULL at a root
  uint32_t depth;
} TreeNode;

typedef struct {
  Arena *arena;
  const Network *network;
  RateGraph graph;
  TreeNode *tree;
} Balance;

static uint64_t saturating_product(uint64_t left, uint64_t right) {
  uint64_t product;
  return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}

static Fraction scaled(Fraction value, uint64_t times, uint64_t over) {
  uint64_t common = greatest_common_divisor(times, over);
  uint64_t upper = greatest_common_divisor(value.numerator, over / common);
  uint64_t lower = greatest_common_divisor(value.denominator, times / common);
  return (Fraction){saturating_product(value.numerator / upper, times / common / lower),
                    saturating_product(value.denominator / lower, over / common / upper)};
}

static const char *name_of(const Balance *balance, ActorId actor) {
  return balance->network->actors.items[actor].name;
}

static _Noreturn void fail_on_firings(const Balance *balance, ActorId actor) {
  fail_at(balance->network->actors.items[actor].location,
          "with %s, one iteration takes more than %" PRIu64 " firings, the most that weft "
          "schedules\ngive the rates larger common factors",
          name_of(balance, actor), MAXIMUM_FIRINGS);
}

// The arc as one passes it to reach `actor`, and that actor.
static const char *step_text(const Balance *balance, const RateQueue *queue, ActorId actor) {
  bool is_forward = queue->target == actor;
  return text_format(balance->arena, "%s(%" PRIu64 ":%" PRIu64 ")%s %s", is_forward ? "-" : "<-",
                     is_forward ? queue->produced : queue->consumed,
                     is_forward ? queue->consumed : queue->produced, is_forward ? "->" : "-",
                     name_of(balance, actor));
}

// The cycle is the arc, then the way back through the tree.
static _Noreturn void fail_on_cycle(const Balance *balance, const RateQueue *closing) {
  Arena *arena = balance->arena;
  StringVector steps = {0}, descent = {0};
  PUSH(arena, &steps, name_of(balance, closing->source));
  PUSH(arena, &steps, step_text(balance, closing, closing->target));
  for (ActorId head = closing->target, tail = closing->source; head != tail;) {
    if (balance->tree[head].depth >= balance->tree[tail].depth) {
      const RateQueue *queue = balance->tree[head].to_parent;
      head = queue_other_end(queue, head);
      PUSH(arena, &steps, step_text(balance, queue, head));
    } else {
      const RateQueue *queue = balance->tree[tail].to_parent;
      PUSH(arena, &descent, step_text(balance, queue, tail));
      tail = queue_other_end(queue, tail);
    }
  }
  FOR_EACH_REVERSE (step, descent)
    PUSH(arena, &steps, *step);
  fail_at(balance->network->arcs.items[closing->arc].location,
          "inconsistent rates on the cycle %s\ntokens would pile up or run out: change a rate so "
          "that the ratios round the cycle multiply to 1",
          text_join(arena, steps, " "));
}

static void follow_queues(Balance *balance, ActorId here, IndexVector queues,
                          IndexVector *members) {
  FOR_EACH (index, queues) {
    const RateQueue *queue = &balance->graph.queues.items[*index];
    ActorId there = queue_other_end(queue, here);
    Fraction own = balance->tree[here].firings, known = balance->tree[there].firings;
    Fraction wanted = queue->source == here ? scaled(own, queue->produced, queue->consumed)
                                            : scaled(own, queue->consumed, queue->produced);
    if (known.numerator) {
      if (known.numerator != wanted.numerator || known.denominator != wanted.denominator)
        fail_on_cycle(balance, queue);
      continue;
    }
    if (MAX(wanted.numerator, wanted.denominator) > MAXIMUM_FIRINGS)
      fail_on_firings(balance, there);
    balance->tree[there] = (TreeNode){wanted, queue, balance->tree[here].depth + 1};
    PUSH(balance->arena, members, there);
  }
}

static void balance_part(Balance *balance, ActorId root, uint64_t *repetitions) {
  IndexVector members = {0};
  PUSH(balance->arena, &members, root);
  balance->tree[root].firings = (Fraction){1, 1};
  for (uint32_t next = 0; next < members.count; next++) {
    ActorId actor = members.items[next];
    follow_queues(balance, actor, balance->graph.nodes.items[actor].outputs, &members);
    follow_queues(balance, actor, balance->graph.nodes.items[actor].inputs, &members);
  }
  uint64_t multiple = 1;
  FOR_EACH (actor, members) {
    uint64_t denominator = balance->tree[*actor].firings.denominator;
    multiple =
        saturating_product(multiple, denominator / greatest_common_divisor(multiple, denominator));
    if (multiple > MAXIMUM_FIRINGS)
      fail_on_firings(balance, *actor);
  }
  FOR_EACH (actor, members)
    repetitions[*actor] = scaled(balance->tree[*actor].firings, multiple, 1).numerator;
}

static void check_arc(const Balance *balance, const Arc *arc) {
  ActorId source = arc->source.actor, target = arc->target.actor;
  if (!arc->source.rate || !arc->target.rate)
    fail_at(arc->location, "the arc from %s to %s has a rate of 0\nrates are 1 or more",
            name_of(balance, source), name_of(balance, target));
  RateQueue queue = queue_of_arc(balance->network, arc);
  if (source == target && queue.produced != queue.consumed)
    fail_on_cycle(balance, &queue);
}

static void check_totals(const Balance *balance, const uint64_t *repetitions) {
  uint64_t firings = 0, tokens = 0;
  for (ActorId actor = 0; actor < balance->network->actors.count; actor++) {
    if (repetitions[actor] > MAXIMUM_FIRINGS - firings)
      fail_on_firings(balance, actor);
    firings += repetitions[actor];
  }
  FOR_EACH (arc, balance->network->arcs) {
    uint64_t passing = saturating_product(repetitions[arc->source.actor], arc->source.rate);
    if (passing > MAXIMUM_TOKENS - tokens ||
        arc->initial_tokens > MAXIMUM_TOKENS - tokens - passing)
      fail_at(arc->location,
              "with the arc from %s to %s, one iteration has more than %" PRIu64
              " tokens, the most that weft counts",
              name_of(balance, arc->source.actor), name_of(balance, arc->target.actor),
              MAXIMUM_TOKENS);
    tokens += passing + arc->initial_tokens;
  }
}

uint64_t *network_repetitions(Arena *arena, const Network *network) {
  Balance balance = {arena, network, rate_graph_of(arena, network, NULL),
                     NEW_ARRAY(arena, TreeNode, network->actors.count)};
  FOR_EACH (arc, network->arcs)
    check_arc(&balance, arc);
  uint64_t *repetitions = NEW_ARRAY(arena, uint64_t, network->actors.count);
  for (ActorId actor = 0; actor < network->actors.count; actor++)
    if (!repetitions[actor])
      balance_part(&balance, actor, repetitions);
  check_totals(&balance, repetitions);
  return repetitions;
}
