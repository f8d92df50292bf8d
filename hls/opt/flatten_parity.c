// In a long chain of shifts, `xor`s and conditional `xor`s of constants, as a checksum unrolls to,
// each bit of the result is the parity of some bits of the inputs. It is built as that: a few
// levels of logic, however long the chain was.
#include "analysis/uses.h"
#include "ir/compose.h"
#include "opt/passes.h"
#include "support/number.h"

enum { SHORTEST_CHAIN = 10, MOST_INPUTS = 128, DEEPEST = 512, EFFORT = 200000 };

typedef struct {
  uint64_t inputs[MOST_INPUTS / 64]; // a bit for each
  bool is_inverted;
} Parity;

typedef struct {
  NodeId node;
  uint32_t bit;
} Input;

typedef struct {
  Arena *arena;
  const Graph *graph;
  const uint32_t *lengths; // of the chain that ends in each node; zero if it is no part of one
  Uses uses;
  int64_t effort_left;
  // For the result at hand:
  BlockId block;
  VECTOR(Input) inputs;
  VECTOR(Parity) parities;
  Map known; // from a node and a bit to its parity, counting from 1
  bool has_failed;
} Flattener;

// The value less any constant that it is `xor`ed with; NO_NODE for a constant.
static NodeId without_constant(const Graph *graph, NodeId id) {
  if (node_opcode(graph, id) == OP_XOR && node_is_constant(graph, node_operand(graph, id, 1)))
    return node_operand(graph, id, 0);
  return node_is_constant(graph, id) ? NO_NODE : id;
}

static bool is_link(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_SELECT)
    return without_constant(graph, node->operands[1]) == without_constant(graph, node->operands[2]);
  return node->opcode == OP_XOR || node->opcode == OP_NOT ||
         (node_kind(graph, id) == KIND_WIRING && node->opcode != OP_AFTER);
}

static Parity combine(Parity left, Parity right) {
  for (size_t word = 0; word < COUNT_OF(left.inputs); word++)
    left.inputs[word] ^= right.inputs[word];
  left.is_inverted ^= right.is_inverted;
  return left;
}

static Parity parity_of(Flattener *flattener, NodeId id, uint32_t bit, uint32_t depth);

static Parity parity_of_link(Flattener *flattener, const Node *node, uint32_t bit, uint32_t depth) {
  const NodeId *operands = node->operands;
  uint32_t last_width = node_width(flattener->graph, operands[node->operand_count - 1]);
  switch (node->opcode) {
  case OP_SLICE:
    return parity_of(flattener, operands[0], node->attribute + bit, depth);
  case OP_CONCAT:
    return bit < last_width ? parity_of(flattener, operands[1], bit, depth)
                            : parity_of(flattener, operands[0], bit - last_width, depth);
  case OP_ZERO_EXTEND:
    return bit < last_width ? parity_of(flattener, operands[0], bit, depth) : (Parity){0};
  case OP_SIGN_EXTEND:
    return parity_of(flattener, operands[0], MIN(bit, last_width - 1), depth);
  case OP_NOT:
    return combine(parity_of(flattener, operands[0], bit, depth), (Parity){.is_inverted = true});
  default:
    break;
  }
  Parity last = parity_of(flattener, operands[node->operand_count - 1], bit, depth);
  Parity both = combine(parity_of(flattener, operands[node->operand_count - 2], bit, depth), last);
  if (node->opcode == OP_XOR)
    return both;
  return both.is_inverted ? combine(last, parity_of(flattener, operands[0], 0, depth)) : last;
}

static Parity parity_of(Flattener *flattener, NodeId id, uint32_t bit, uint32_t depth) {
  const Graph *graph = flattener->graph;
  uint32_t number = map_get(&flattener->known, pair_key(id, bit));
  if (number)
    return flattener->parities.items[number - 1];
  Parity parity = {0};
  flattener->has_failed |= depth == DEEPEST || --flattener->effort_left < 0;
  if (flattener->has_failed)
    return parity;
  if (node_is_constant(graph, id)) {
    parity.is_inverted = bits_get(constant_bits(graph, id), bit);
  } else if (graph_node(graph, id)->block == flattener->block && is_link(graph, id)) {
    parity = parity_of_link(flattener, graph_node(graph, id), bit, depth + 1);
  } else if (flattener->inputs.count < MOST_INPUTS) {
    parity.inputs[flattener->inputs.count / 64] = UINT64_C(1) << flattener->inputs.count % 64;
    PUSH(flattener->arena, &flattener->inputs, (Input){id, bit});
  } else {
    flattener->has_failed = true;
  }
  PUSH(flattener->arena, &flattener->parities, parity);
  *map_slot(flattener->arena, &flattener->known, pair_key(id, bit)) = flattener->parities.count;
  return parity;
}

static NodeId build_parity(Rewriter *rewriter, Parity parity) {
  const Flattener *flattener = rewriter->context;
  Builder *builder = &rewriter->builder;
  NodeId bits[MOST_INPUTS];
  uint32_t count = 0;
  for (uint32_t index = 0; index < flattener->inputs.count; index++)
    if (parity.inputs[index / 64] >> index % 64 & 1) {
      Input input = flattener->inputs.items[index];
      bits[count++] = build_slice(builder, rewriter_value(rewriter, input.node), input.bit, 1);
    }
  NodeId sum = count ? build_tree(builder, OP_XOR, bits, count) : build_bit(builder, false);
  return parity.is_inverted ? build_not(builder, sum) : sum;
}

static bool ends_chain(const Flattener *flattener, NodeId id) {
  const Graph *graph = flattener->graph;
  NodeVector users = users_of(&flattener->uses, id);
  FOR_EACH (user, users)
    if (flattener->lengths[id] >= SHORTEST_CHAIN &&
        (!is_link(graph, *user) || graph_node(graph, *user)->block != graph_node(graph, id)->block))
      return true;
  return false;
}

static NodeId flatten_node(Rewriter *rewriter, NodeId old) {
  Flattener *flattener = rewriter->context;
  if (!ends_chain(flattener, old))
    return rewrite_unchanged(rewriter, old);
  const Node *node = graph_node(flattener->graph, old);
  flattener->block = node->block;
  flattener->inputs.count = flattener->parities.count = 0;
  flattener->known = (Map){0};
  flattener->has_failed = false;
  Parity *parities = NEW_ARRAY(flattener->arena, Parity, node->width);
  for (uint32_t bit = 0; bit < node->width; bit++)
    parities[bit] = parity_of(flattener, old, bit, 0);
  if (flattener->has_failed)
    return rewrite_unchanged(rewriter, old);
  NodeId word = build_parity(rewriter, parities[0]);
  for (uint32_t bit = 1; bit < node->width; bit++)
    word = build_concat(&rewriter->builder, build_parity(rewriter, parities[bit]), word);
  return word;
}

// A chain is as long as it has selects, since plain `xor`s are trees by now.
bool flatten_parity(Optimizer *optimizer) {
  const Graph *graph = optimizer->graph;
  uint32_t *lengths = NEW_ARRAY(optimizer->scratch, uint32_t, graph->nodes.count), longest = 0;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes) {
      const Node *node = graph_node(graph, *id);
      for (uint32_t index = 0; index < node->operand_count && is_link(graph, *id); index++)
        if (graph_node(graph, node->operands[index])->block == node->block)
          lengths[*id] = MAX(lengths[*id], lengths[node->operands[index]]);
      lengths[*id] += node->opcode == OP_SELECT && is_link(graph, *id);
      longest = MAX(longest, lengths[*id]);
    }
  if (longest < SHORTEST_CHAIN)
    return false;
  Flattener flattener = {.arena = optimizer->scratch,
                         .graph = graph,
                         .lengths = lengths,
                         .uses = uses_find(optimizer->scratch, graph),
                         .effort_left = EFFORT};
  optimizer_rewrite(optimizer, flatten_node, &flattener);
  return false;
}
