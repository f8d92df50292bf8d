// Effects that must stay in order form a family, which has one lasting token. Within a block, the
// family of a RAM spreads over further tokens, one for each lane.
#include "elastic/order.h"

#include "elastic/order_lanes.h"
#include "elastic/order_queues.h"
#include "support/text.h"

#include <string.h>

typedef struct {
  NodeVector effects; // block by block
  const char *name;
  bool is_of_ram; // so accesses of different words may pass one another
} EffectFamily;

typedef struct {
  Arena *arena;
  const Graph *graph;
  Order *order;
  VECTOR(EffectFamily) families; // by lasting token
  Map family_of_key;             // plus one
  StringVector names;
  uint32_t *token_of;              // for each effect, that of its lane, plus one
  OrderSteps *openings, *closings; // for each block
  uint32_t queues_token;           // plus one; see tie_queues
} Orderer;

typedef enum {
  FAMILY_VOLATILE,
  FAMILY_MEMORY,
  FAMILY_ARGUMENT,
  FAMILY_BUS_WORDS,
  FAMILY_QUEUES
} FamilyKind;

static uint32_t family_token(Orderer *orderer, FamilyKind kind, uint32_t number, const char *name) {
  uint32_t *slot = map_slot(orderer->arena, &orderer->family_of_key, pair_key(kind, number));
  if (!*slot) {
    PUSH(orderer->arena, &orderer->families,
         (EffectFamily){.name = name ? name : "ram", .is_of_ram = kind == FAMILY_MEMORY});
    PUSH(orderer->arena, &orderer->names,
         text_format(orderer->arena, "%s_turn", LAST(orderer->families).name));
    *slot = orderer->families.count;
  }
  return *slot - 1;
}

static const Memory *memory_of(const Graph *graph, NodeId access) {
  return graph_memory(graph, graph_node(graph, access)->attribute);
}

static uint32_t argument_token(Orderer *orderer, FamilyKind kind, uint32_t argument) {
  return family_token(orderer, kind, argument,
                      orderer->graph->interface->arguments.items[argument].port);
}

// Returns one more than its token, or zero if it needs none.
static uint32_t find_family(Orderer *orderer, NodeId effect, const bool *is_written) {
  const Graph *graph = orderer->graph;
  const Node *node = graph_node(graph, effect);
  if (node->opcode == OP_FAIL)
    return 0;
  if (node_is_volatile(graph, effect) && !node_channel(graph, effect))
    return 1 + family_token(orderer, FAMILY_VOLATILE, 0, "volatile");
  if (node->opcode == OP_OUTPUT)
    return 1 + argument_token(orderer, FAMILY_ARGUMENT, node->attribute);
  const Memory *memory = memory_of(graph, effect);
  if (memory->channel) { // requests may run ahead of the words that they ask for
    bool takes_word = memory->channel == CHANNEL_BUS && node->opcode == OP_LOAD;
    return 1 + argument_token(orderer, takes_word ? FAMILY_BUS_WORDS : FAMILY_ARGUMENT,
                              memory->argument);
  }
  // A load that is left over after the call could read past the end of what the next caller gives.
  bool is_awaited = is_written[node->attribute] || !memory->length;
  return is_awaited ? 1 + family_token(orderer, FAMILY_MEMORY, node->attribute, memory->name) : 0;
}

static void find_families(Orderer *orderer) {
  const Graph *graph = orderer->graph;
  bool *is_written = NEW_ARRAY(orderer->arena, bool, graph->memories.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(graph, *node) == OP_STORE)
        is_written[graph_node(graph, *node)->attribute] = true;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes) {
      if (node_kind(graph, *node) != KIND_EFFECT)
        continue;
      uint32_t token = orderer->token_of[*node] = find_family(orderer, *node, is_written);
      if (token)
        PUSH(orderer->arena, &orderer->families.items[token - 1].effects, *node);
    }
}

static IndexVector only(Arena *arena, uint32_t token) {
  IndexVector tokens = {0};
  PUSH(arena, &tokens, token);
  return tokens;
}

// The lanes of a loop part on the way in and meet on the way out, so each goes round at its own
// pace.
static void part_and_meet(Orderer *orderer, BlockId block, IndexVector tokens, bool is_loop) {
  Arena *arena = orderer->arena;
  Order *order = orderer->order;
  IndexVector lasting = {tokens.items, 1, 1};
  IndexVector others = {tokens.items + 1, tokens.count - 1, tokens.count - 1};
  OrderStep parting = {NO_NODE, lasting, others}, meeting = {NO_NODE, tokens, lasting};
  if (!is_loop) {
    PUSH(arena, &orderer->openings[block], parting);
    PUSH(arena, &orderer->closings[block], meeting);
    return;
  }
  FOR_EACH (token, others)
    PUSH(arena, &order->passing[block], *token);
  NodeId back_edge = block_self_jump(orderer->graph, block);
  FOR_EACH (edge, order->forest.incoming[block])
    if (*edge != back_edge)
      PUSH(arena, &order->of_exit[*edge], parting);
  FOR_EACH (edge, graph_block(orderer->graph, block)->exits)
    if (*edge != back_edge) { // before any parting for the next loop
      OrderSteps *steps = &order->of_exit[*edge];
      PUSH(arena, steps, meeting);
      memmove(steps->items + 1, steps->items, (steps->count - 1) * sizeof meeting);
      steps->items[0] = meeting;
    }
}

static void spread_over_lanes(Orderer *orderer, uint32_t lasting, NodeVector accesses) {
  const Graph *graph = orderer->graph;
  FOR_EACH (access, accesses)
    if (orderer->order->queue_slots[*access]) // a queue must hold only what came before
      return;
  BlockId block = graph_node(graph, accesses.items[0])->block;
  bool is_loop = block != ENTRY_BLOCK && block_self_jump(graph, block); // a return is no way round
  Lanes lanes = find_lanes(orderer->arena, graph, accesses, is_loop);
  if (lanes.count == 1)
    return;
  IndexVector tokens = only(orderer->arena, lasting);
  while (tokens.count < lanes.count) {
    PUSH(orderer->arena, &tokens, orderer->names.count);
    PUSH(orderer->arena, &orderer->names, orderer->names.items[lasting]);
  }
  for (uint32_t place = 0; place < accesses.count; place++)
    orderer->token_of[accesses.items[place]] = 1 + tokens.items[lanes.of_access[place]];
  part_and_meet(orderer, block, tokens, is_loop);
}

static void order_ram(Orderer *orderer, uint32_t lasting, const uint32_t *arrivals) {
  const Graph *graph = orderer->graph;
  NodeVector all = orderer->families.items[lasting].effects;
  choose_queues(orderer->order, arrivals, all);
  for (uint32_t first = 0, end = 1; first < all.count; end++) {
    if (end < all.count &&
        graph_node(graph, all.items[end])->block == graph_node(graph, all.items[first])->block) {
      orderer->order->hands_on_early[all.items[end - 1]] =
          node_opcode(graph, all.items[end - 1]) == OP_LOAD &&
          orderer->order->queue_slots[all.items[end]];
      continue;
    }
    spread_over_lanes(orderer, lasting, (NodeVector){all.items + first, end - first, end - first});
    first = end;
  }
}

// The tokens of the queues that these blocks access, the first first.
static IndexVector queue_tokens(const Orderer *orderer, BlockVector blocks) {
  IndexVector tokens = {0};
  Map is_found = {0};
  FOR_EACH (block, blocks)
    FOR_EACH (node, graph_block(orderer->graph, *block)->nodes)
      if (node_is_on_queue(orderer->graph, *node) &&
          !(*map_slot(orderer->arena, &is_found, orderer->token_of[*node]))++)
        PUSH(orderer->arena, &tokens, orderer->token_of[*node] - 1);
  return tokens;
}

// Different queues keep their order within an iteration, by one more token that all their accesses
// take. The next iteration does not inherit it, so it can read before this one has written.
static void tie_queues(Orderer *orderer) {
  Arena *arena = orderer->arena;
  Order *order = orderer->order;
  if (queue_tokens(orderer, order->forest.dominators.order).count < 2)
    return;
  IndexVector tie = only(arena, family_token(orderer, FAMILY_QUEUES, 0, "streams"));
  orderer->queues_token = 1 + tie.items[0];
  FOR_EACH (loop, order->forest.loops) {
    IndexVector tokens = queue_tokens(orderer, (*loop)->blocks);
    if (!tokens.count)
      continue;
    FOR_EACH (edge, (*loop)->back_edges)
      PUSH(arena, &order->of_exit[*edge], (OrderStep){NO_NODE, only(arena, tokens.items[0]), tie});
    PUSH(arena, &tokens, tie.items[0]);
    FOR_EACH (edge, (*loop)->exits)
      PUSH(arena, &order->of_exit[*edge], (OrderStep){NO_NODE, tokens, tie});
  }
}

static OrderStep step_of(Orderer *orderer, NodeId effect) {
  const Graph *graph = orderer->graph;
  IndexVector tokens = only(orderer->arena, orderer->token_of[effect] - 1);
  if (node_is_on_queue(graph, effect) && orderer->queues_token)
    PUSH(orderer->arena, &tokens, orderer->queues_token - 1);
  if (node_channel(graph, effect) == CHANNEL_BUS && node_opcode(graph, effect) == OP_STORE) {
    // A word that was asked for before a write must not show it.
    uint32_t words = map_get(&orderer->family_of_key,
                             pair_key(FAMILY_BUS_WORDS, memory_of(graph, effect)->argument));
    if (words)
      PUSH(orderer->arena, &tokens, words - 1);
  }
  return (OrderStep){effect, tokens, tokens};
}

static OrderSteps steps_of(Orderer *orderer, BlockId block) {
  OrderSteps steps = orderer->openings[block];
  FOR_EACH (node, graph_block(orderer->graph, block)->nodes)
    if (orderer->token_of[*node])
      PUSH(orderer->arena, &steps, step_of(orderer, *node));
  FOR_EACH (step, orderer->closings[block])
    PUSH(orderer->arena, &steps, *step);
  return steps;
}

const Order *order_effects(Arena *arena, const Graph *graph, const Target *target) {
  uint32_t nodes = graph->nodes.count, blocks = graph->blocks.count;
  Order *order = NEW(arena, Order);
  *order = (Order){.of_block = NEW_ARRAY(arena, OrderSteps, blocks),
                   .of_exit = NEW_ARRAY(arena, OrderSteps, nodes),
                   .passing = NEW_ARRAY(arena, IndexVector, blocks),
                   .queue_slots = NEW_ARRAY(arena, uint32_t, nodes),
                   .hands_on_early = NEW_ARRAY(arena, bool, nodes),
                   .forest = loops_find(arena, graph)};
  Orderer orderer = {arena,
                     graph,
                     order,
                     .token_of = NEW_ARRAY(arena, uint32_t, nodes),
                     .openings = NEW_ARRAY(arena, OrderSteps, blocks),
                     .closings = NEW_ARRAY(arena, OrderSteps, blocks)};
  find_families(&orderer);
  tie_queues(&orderer);
  order->lasting = orderer.families.count;
  const uint32_t *arrivals = estimate_arrivals(arena, &order->forest, target);
  for (uint32_t token = 0; token < order->lasting; token++)
    if (orderer.families.items[token].is_of_ram)
      order_ram(&orderer, token, arrivals);
  for (BlockId block = 0; block < blocks; block++)
    order->of_block[block] = steps_of(&orderer, block);
  order->count = orderer.names.count;
  order->names = orderer.names.items;
  return order;
}
