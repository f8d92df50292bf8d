// The builder's simplifications keep the value of random expressions, and evaluate_narrow agrees
// with evaluate. An argument gives the number of seeds, for a longer search.
#include "ir/printer.h"
#include "ir/verifier.h"
#include "random_logic.h"

#include <stdlib.h>

enum { VARIABLES = 4, EXPRESSIONS = 12, TRIALS = 12, SEEDS = 1000 };

// The variables are the first nodes of the entry block's state.
static Graph *make_plain_graph(Generator *generator) {
  Graph *graph = generator->builder.graph = graph_create(NULL, false);
  for (uint32_t i = 0; i < VARIABLES; i++) {
    Bits reset = {.width = i ? random_width(generator, generator->widest) : 1};
    PUSH(graph->arena, &generator->pool, build_state(&generator->builder, reset));
  }
  for (uint32_t i = 0; i < EXPRESSIONS; i++)
    random_value(generator, random_width(generator, generator->widest), 4);
  return graph;
}

// Returns what each node of the plain graph became.
static NodeId *rebuild(const Graph *plain, Graph *simplified) {
  Builder builder = {simplified, ENTRY_BLOCK, NOWHERE};
  NodeId *copies = NEW_ARRAY(simplified->arena, NodeId, plain->nodes.count);
  for (NodeId id = 1; id < plain->nodes.count; id++) {
    const Node *node = graph_node(plain, id);
    NodeId operands[3];
    for (uint32_t i = 0; i < node->operand_count; i++)
      operands[i] = copies[node->operands[i]];
    if (node->opcode == OP_CONSTANT)
      copies[id] = build_bits(&builder, constant_bits(plain, id));
    else if (node->opcode == OP_PARAMETER)
      copies[id] = build_state(&builder, (Bits){.width = node->width});
    else
      copies[id] = build_node(&builder, node->opcode, node->width, node->attribute, operands,
                              node->operand_count);
  }
  return copies;
}

static void check_narrow(const Graph *graph, NodeId id, const Bits *values) {
  const Node *node = graph_node(graph, id);
  uint64_t operands[3] = {0};
  uint32_t widths[3] = {0}, widest = node->width;
  for (uint32_t i = 0; i < node->operand_count; i++) {
    operands[i] = values[node->operands[i]].words[0];
    widths[i] = values[node->operands[i]].width;
    widest = MAX(widest, widths[i]);
  }
  ASSERT(!node->operand_count || widest > 64 ||
         evaluate_narrow(node, operands, widths) == values[id].words[0]);
}

// The same state of the generator gives both graphs' variables the same values.
static Bits *evaluate_all(const Graph *graph, Generator generator) {
  Bits *values = NEW_ARRAY(graph->arena, Bits, graph->nodes.count);
  for (NodeId id = 1; id < graph->nodes.count; id++) {
    if (node_opcode(graph, id) == OP_PARAMETER) {
      values[id] = random_bits(&generator, node_width(graph, id));
    } else {
      values[id] = node_value(graph, id, values);
      check_narrow(graph, id, values);
    }
  }
  return values;
}

static void test_seed(uint32_t seed) {
  static const uint32_t widest[] = {1, 2, 3, 4, 6, 8, 16, 33, 64, 140};
  Generator generator = {.state = seed, .widest = widest[seed % COUNT_OF(widest)], .is_raw = true};
  Graph *plain = make_plain_graph(&generator), *simplified = graph_create(NULL, false);
  const NodeId *copies = rebuild(plain, simplified);
  graph_verify(simplified, "building");
  for (uint32_t trial = 0; trial < TRIALS; trial++) {
    generator.state = pair_key(seed, trial);
    const Bits *wanted = evaluate_all(plain, generator), *got = evaluate_all(simplified, generator);
    for (NodeId id = 1; id < plain->nodes.count; id++) {
      if (bits_equal(wanted[id], got[copies[id]]))
        continue;
      graph_print(stderr, plain);
      graph_print(stderr, simplified);
      fail_internal("seed %u: node %%%u became %%%u, which differs", seed, id, copies[id]);
    }
  }
  graph_destroy(plain);
  graph_destroy(simplified);
}

int main(int count, char **words) {
  uint32_t seeds = count > 1 ? (uint32_t)strtoul(words[1], NULL, 10) : SEEDS;
  for (uint32_t seed = 0; seed < seeds; seed++)
    test_seed(seed);
  return 0;
}
