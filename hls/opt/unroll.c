// Repeats the body of a one-block loop: a few times, or as often as it runs. A copy that may not be
// reached runs under a guard, so any loop can be unrolled by any factor.
#include "analysis/loops.h"
#include "analysis/uses.h"
#include "ir/compose.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"

typedef struct {
  Arena *arena;
  Rewriter rewriter;
  Uses uses;
  LoopForest forest;
} Unroller;

// A value that is used after the loop, and what it is for each copy that may be the last.
typedef struct {
  NodeId value;
  ChoiceVector choices;
} Result;

typedef VECTOR(Result) ResultVector;

static void find_results(const Unroller *unroller, NodeVector values, ResultVector *results) {
  FOR_EACH (value, values)
    if (is_used_elsewhere(unroller->forest.graph, &unroller->uses, *value))
      PUSH(unroller->arena, results, (Result){*value, {0}});
}

static void copy_ways_out(Unroller *unroller, const Loop *loop, NodeId guard, NodeId again,
                          ResultVector results) {
  Rewriter *rewriter = &unroller->rewriter;
  Builder *builder = &rewriter->builder;
  NodeId leaves = build_and(builder, guard, build_not(builder, again));
  if (node_is_value(builder->graph, leaves, 0))
    return;
  FOR_EACH (exit, loop->exits) {
    NodeId copy = rewriter_copy(rewriter, *exit, guard);
    if (copy && loop->exits.count == 1)
      graph_node(builder->graph, copy)->operands[PREDICATE] = leaves;
  }
  FOR_EACH (result, results)
    PUSH(unroller->arena, &result->choices,
         (Choice){leaves, rewriter_value(rewriter, result->value)});
}

// Whether the loop goes round after a copy, as far as its trip count says.
static NodeId goes_round(Unroller *unroller, const Loop *loop, uint64_t copy, uint64_t factor) {
  Builder *builder = &unroller->rewriter.builder;
  const LoopFacts *facts = loop_facts(builder->graph, loop);
  if (factor == facts->trip_bound && copy + 1 == factor)
    return build_bit(builder, false);
  if (facts->trip_count && (copy + 1) % factor != facts->trip_count % factor)
    return build_bit(builder, true);
  return rewriter_operand(&unroller->rewriter, loop->back_edges.items[0], PREDICATE);
}

// Whether all the copies so far went round. A long chain of tests would be slow, so then each guard
// is an earlier one and a tree over the tests since, as in a parallel prefix.
static NodeId next_guard(Builder *builder, const NodeId *guards, const NodeId *tests,
                         uint64_t count, uint64_t factor) {
  enum { LONGEST_CHAIN = 8 };
  uint64_t recent = factor > LONGEST_CHAIN ? count & -count : 1;
  return build_and(builder, guards[count - recent],
                   build_tree(builder, OP_AND, tests + count - recent, (uint32_t)recent));
}

// The copies of an exit are together taken as often as it was.
static void restore_traffic(const Graph *graph, const Loop *loop, BlockId unrolled) {
  FOR_EACH (copy, graph_block(graph, unrolled)->exits) {
    Node *node = graph_node(graph, *copy);
    node->traffic = 0;
    FOR_EACH (exit, loop->exits)
      if (graph_node(graph, *exit)->attribute == node->attribute)
        node->traffic += graph_node(graph, *exit)->traffic;
  }
}

static void unroll(Unroller *unroller, const Loop *loop, uint64_t factor) {
  Rewriter *rewriter = &unroller->rewriter;
  Builder *builder = &rewriter->builder;
  Graph *graph = builder->graph;
  Block body = *graph_block(graph, loop->header);
  ResultVector results = {0};
  find_results(unroller, body.parameters, &results);
  find_results(unroller, body.nodes, &results);
  builder->block = graph_add_block(graph, body.location);
  NodeVector values = rewriter_arguments(rewriter, loop->entries.items[0]);
  bool is_whole = factor == body.loop.trip_bound;
  retarget_jump(graph, loop->entries.items[0], builder->block, is_whole ? (NodeVector){0} : values);
  if (!is_whole) {
    values = copy_parameters(builder, builder->block, loop->header);
    graph_block(graph, builder->block)->loop = divided_facts(body.loop, factor);
    graph_block(graph, builder->block)->name = body.name;
  }
  NodeId *guards = NEW_ARRAY(unroller->arena, NodeId, factor + 1),
         *tests = NEW_ARRAY(unroller->arena, NodeId, factor);
  guards[0] = build_bit(builder, true);
  for (uint64_t copy = 0; copy < factor; copy++) {
    rewriter_bind(rewriter, loop->header, values);
    rewriter_copy_nodes(rewriter, loop->header, guards[copy]);
    tests[copy] = goes_round(unroller, loop, copy, factor);
    copy_ways_out(unroller, loop, guards[copy], tests[copy], results);
    guards[copy + 1] = next_guard(builder, guards, tests, copy + 1, factor);
    values = rewriter_arguments(rewriter, loop->back_edges.items[0]);
  }
  build_jump(builder, builder->block, guards[factor], values);
  FOR_EACH (result, results)
    if (result->choices.count)
      graph_replace(graph, result->value,
                    rewriter->copies[result->value] = build_choice(builder, result->choices));
  merge_exits(unroller->arena, graph, builder->block);
  restore_traffic(graph, loop, builder->block);
  limit_growth(graph, body.location, "unrolling this loop");
}

// A few iterations are always worth it. More are if they only touch what then becomes registers.
bool loop_is_short(const Graph *graph, BlockId header) {
  const Block *body = graph_block(graph, header);
  enum { FEW_TRIPS = 4, MORE_TRIPS = 16, MOST_COPIED = 256, MOST_COSTLY = 8 };
  uint64_t trips = body->loop.trip_count, operations = 0, costly = 0;
  bool needs_ports = false;
  FOR_EACH (id, body->nodes) {
    const Node *node = graph_node(graph, *id);
    operations += node->opcode == OP_APPLY ? MOST_COPIED / 2 : node_kind(graph, *id) != KIND_WIRING;
    if (opcode_is_multiply(node->opcode) || opcode_is_divide(node->opcode))
      costly += opcode_is_divide(node->opcode) ? MOST_COSTLY
                                               : !node_is_constant(graph, node->operands[1]);
    if (node_channel(graph, *id)) // copies would wait for one another, and break up bursts
      return false;
    if (node_is_access(graph, *id)) {
      const Memory *memory = graph_memory(graph, node->attribute);
      needs_ports |= memory->kind == MEMORY_ARGUMENT || memory->length > MORE_TRIPS;
    }
  }
  return trips && block_self_jump(graph, header) &&
         trips <= (needs_ports ? FEW_TRIPS : MORE_TRIPS) && trips * operations <= MOST_COPIED &&
         trips * costly <= MOST_COSTLY;
}

// Unrolling the outermost loops of a program without inputs would run it, and build only its
// answer.
static bool must_stay_a_loop(const Graph *graph, const Loop *loop) {
  return !graph->interface->arguments.count && !loop->parent;
}

uint64_t unroll_factor(const Optimizer *optimizer, const Loop *loop) {
  const Graph *graph = optimizer->graph;
  const LoopFacts *facts = loop_facts(graph, loop);
  uint64_t wished = wished_unrolling(facts), bound = facts->trip_bound;
  uint64_t factor = wished ? wished : plan_for_loop(optimizer->plan, facts->identity).unroll;
  if (!factor || bound == 1)
    factor = bound == 1 || loop_is_short(graph, loop->header) ? bound : 0;
  factor = bound ? MIN(factor, bound) : factor;
  if (wished ? facts->copies : factor == bound && bound > 1 && must_stay_a_loop(graph, loop))
    return 0;
  uint64_t size = loop_node_count(graph, loop) + loop->blocks.count;
  return factor * size <= (wished ? MOST_NODES_BY_WISH : MOST_UNROLLED_NODES) &&
                 (factor > 1 || bound == 1)
             ? factor
             : 0;
}

static bool unroll_loops(Optimizer *optimizer, bool fully) {
  Arena *arena = optimizer->scratch;
  Graph *graph = optimizer->graph;
  Unroller unroller = {arena, rewriter_begin(arena, graph), uses_find(arena, graph),
                       loops_find(arena, graph)};
  bool changed = false;
  FOR_EACH (loop, unroller.forest.loops) {
    uint64_t factor = loop_is_single(*loop) ? unroll_factor(optimizer, *loop) : 0;
    if (factor && (factor == loop_facts(graph, *loop)->trip_bound) == fully) {
      unroll(&unroller, *loop, factor);
      changed = true;
    }
  }
  return changed;
}

bool unroll_fully(Optimizer *optimizer) { return unroll_loops(optimizer, true); }

bool unroll_partly(Optimizer *optimizer) { return unroll_loops(optimizer, false); }
