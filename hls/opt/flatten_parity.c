// In a CRC or a feedback shift register that takes many steps at once, each step waits for the one
// before. But each bit of the result is just the parity of some bits that went in, which is a tree.
#include "analysis/uses.h"
#include "ir/compose.h"
#include "opt/passes.h"
#include "support/heap.h"
#include "support/number.h"

enum { WIDEST = 64, SHORTEST_CHAIN = 8, LARGEST_CONE = 2000, EFFORT_FOR_EACH_NODE = 20 };

// A bit, and the bits of the result that it flips.
typedef struct {
  NodeId bit;
  uint64_t flips;
} Source;

typedef VECTOR(Source) SourceVector;

typedef struct {
  Arena *arena;
  Builder builder;
  uint32_t *depths;    // for each node, the gates in a row of such logic that end in it
  uint32_t *positions; // in its block
  int64_t effort_left;
  // Of the result at hand:
  uint64_t **flips; // for each bit of each node that is pending
  Heap pending;     // the latest first
  uint64_t constant;
  uint32_t gates, joins; // of one bit each: as it stands, and between like sources
} Flattener;

// Whether a select's two values differ by a constant, and which.
static bool differ_by_constant(const Graph *graph, const Node *select, uint64_t *difference) {
  uint64_t other;
  for (uint32_t side = 1; side <= 2; side++) {
    const Node *changed = graph_node(graph, select->operands[side]);
    if (changed->opcode == OP_XOR && changed->operands[0] == select->operands[3 - side])
      return node_as_unsigned(graph, changed->operands[1], difference);
  }
  if (!node_as_unsigned(graph, select->operands[1], difference) ||
      !node_as_unsigned(graph, select->operands[2], &other))
    return false;
  *difference ^= other;
  return true;
}

static bool is_linear(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  uint64_t difference;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (node_width(graph, node->operands[index]) > WIDEST)
      return false;
  if (node_kind(graph, id) == KIND_WIRING)
    return node->opcode != OP_AFTER && node->width <= WIDEST;
  return node->opcode == OP_XOR || node->opcode == OP_NOT ||
         (node->opcode == OP_AND && node_is_constant(graph, node->operands[1])) ||
         (node->opcode == OP_SELECT && differ_by_constant(graph, node, &difference));
}

static void flip(Flattener *flattener, NodeId id, uint32_t bit, uint64_t flips) {
  const Graph *graph = flattener->builder.graph;
  if (node_is_constant(graph, id)) {
    flattener->constant ^= bits_get(constant_bits(graph, id), bit) ? flips : 0;
    return;
  }
  if (!flattener->flips[id]) {
    flattener->flips[id] = NEW_ARRAY(flattener->arena, uint64_t, node_width(graph, id));
    bool is_inside = graph_node(graph, id)->block == flattener->builder.block;
    heap_push(flattener->arena, &flattener->pending,
              is_inside ? -(int64_t)flattener->positions[id] : 0, id);
  }
  flattener->flips[id][bit] ^= flips;
}

static void pass_through_wiring(Flattener *flattener, const Node *node, uint32_t bit,
                                uint64_t flips) {
  NodeId low = node->operands[node->operand_count - 1];
  uint32_t width = node_width(flattener->builder.graph, low);
  if (node->opcode == OP_SLICE)
    flip(flattener, low, node->attribute + bit, flips);
  else if (bit < width || node->opcode == OP_SIGN_EXTEND)
    flip(flattener, low, MIN(bit, width - 1), flips);
  else if (node->opcode == OP_CONCAT)
    flip(flattener, node->operands[0], bit - width, flips);
}

// Hands on what one bit of a linear node flips to the bits that it is made from.
static void pass_back(Flattener *flattener, const Node *node, uint32_t bit, uint64_t flips) {
  const Graph *graph = flattener->builder.graph;
  uint64_t difference = 0;
  if (node->opcode == OP_XOR) {
    flip(flattener, node->operands[0], bit, flips);
    flip(flattener, node->operands[1], bit, flips);
    flattener->gates++;
  } else if (node->opcode == OP_NOT) {
    flip(flattener, node->operands[0], bit, flips);
    flattener->constant ^= flips;
  } else if (node->opcode == OP_AND) {
    if (bits_get(constant_bits(graph, node->operands[1]), bit))
      flip(flattener, node->operands[0], bit, flips);
  } else if (node->opcode == OP_SELECT) {
    differ_by_constant(graph, node, &difference);
    flip(flattener, node->operands[2], bit, flips);
    flip(flattener, node->operands[0], 0, difference >> bit & 1 ? flips : 0);
    flattener->gates += !node_is_constant(graph, node->operands[2]);
  } else {
    pass_through_wiring(flattener, node, bit, flips);
  }
}

// Bits that flip the same results are joined once, for all of those.
static void add_source(Flattener *flattener, SourceVector *sources, Map *numbers, Source source) {
  uint32_t *number = map_slot(flattener->arena, numbers, source.flips);
  if (*number) {
    NodeId *twin = &sources->items[*number - 1].bit;
    *twin = build_binary(&flattener->builder, OP_XOR, *twin, source.bit);
    flattener->joins++;
    return;
  }
  PUSH(flattener->arena, sources, source);
  *number = sources->count;
}

// Past a limit, linear nodes count as sources too.
static SourceVector find_sources(Flattener *flattener, NodeId result) {
  const Graph *graph = flattener->builder.graph;
  SourceVector sources = {0};
  Map numbers = {0};
  flattener->constant = flattener->gates = flattener->joins = 0;
  for (uint32_t bit = 0; bit < node_width(graph, result); bit++)
    flip(flattener, result, bit, UINT64_C(1) << bit);
  for (uint32_t visited = 0; flattener->pending.count; visited++, flattener->effort_left--) {
    NodeId id = heap_pop(&flattener->pending).index;
    Node node = *graph_node(graph, id);
    const uint64_t *flips = flattener->flips[id];
    bool is_inside =
        visited < LARGEST_CONE && node.block == flattener->builder.block && is_linear(graph, id);
    flattener->flips[id] = NULL;
    for (uint32_t bit = 0; bit < node.width; bit++)
      if (flips[bit] && is_inside)
        pass_back(flattener, &node, bit, flips[bit]);
      else if (flips[bit])
        add_source(flattener, &sources, &numbers,
                   (Source){build_slice(&flattener->builder, id, bit, 1), flips[bit]});
  }
  return sources;
}

// It must at least halve the depth, and save gates. A plain chain of `xor` saves none.
static bool pays(const Flattener *flattener, NodeId result, SourceVector sources) {
  uint32_t gates = flattener->joins;
  FOR_EACH (source, sources)
    gates += (uint32_t)__builtin_popcountll(source->flips);
  return 4 * gates <= 3 * flattener->gates &&
         2 * bit_length(sources.count) <= flattener->depths[result];
}

static NodeId build_parities(Flattener *flattener, uint32_t width, SourceVector sources) {
  Builder *builder = &flattener->builder;
  NodeId word = NO_NODE;
  for (uint32_t bit = 0; bit < width; bit++) {
    NodeVector terms = {0};
    FOR_EACH (source, sources)
      if (source->flips >> bit & 1)
        PUSH(flattener->arena, &terms, source->bit);
    PUSH(flattener->arena, &terms, build_bit(builder, flattener->constant >> bit & 1));
    NodeId parity = build_tree(builder, OP_XOR, terms.items, terms.count);
    word = word ? build_concat(builder, parity, word) : parity;
  }
  return word;
}

// The ends of long chains, which other logic reads.
static void find_results(Flattener *flattener, const Uses *uses, BlockId block,
                         NodeVector *results) {
  const Graph *graph = flattener->builder.graph;
  uint32_t position = 0;
  FOR_EACH (id, graph_block(graph, block)->nodes) {
    const Node *node = graph_node(graph, *id);
    uint32_t *depth = &flattener->depths[*id];
    flattener->positions[*id] = ++position;
    if (!is_linear(graph, *id))
      continue;
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (graph_node(graph, node->operands[index])->block == block)
        *depth = MAX(*depth, flattener->depths[node->operands[index]]);
    *depth += node->opcode == OP_XOR || node->opcode == OP_SELECT;
    bool is_read = false;
    NodeVector users = users_of(uses, *id);
    FOR_EACH (user, users)
      is_read |= graph_node(graph, *user)->block != block || !is_linear(graph, *user);
    if (is_read && *depth >= SHORTEST_CHAIN)
      PUSH(flattener->arena, results, *id);
  }
}

bool flatten_parity(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  uint32_t count = graph->nodes.count;
  Flattener flattener = {.arena = arena,
                         .builder = {.graph = graph},
                         .depths = NEW_ARRAY(arena, uint32_t, count),
                         .positions = NEW_ARRAY(arena, uint32_t, count),
                         .effort_left = (int64_t)EFFORT_FOR_EACH_NODE * count,
                         .flips = NEW_ARRAY(arena, uint64_t *, count)};
  Uses uses = uses_find(arena, graph);
  NodeVector results = {0};
  for (BlockId block = 0; block < graph->blocks.count; block++)
    find_results(&flattener, &uses, block, &results);
  FOR_EACH_REVERSE (result, results) {
    Node node = *graph_node(graph, *result);
    flattener.builder = (Builder){graph, node.block, node.location};
    SourceVector sources =
        flattener.effort_left > 0 ? find_sources(&flattener, *result) : (SourceVector){0};
    if (sources.count && pays(&flattener, *result, sources))
      graph_replace(graph, *result, build_parities(&flattener, node.width, sources));
  }
  return results.count;
}
