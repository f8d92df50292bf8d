// Unrolls a loop of several blocks, where a pragma asks for it, by chaining copies of them all.
// Every way out first goes through one new block, whose parameters bring the values that are used
// after the loop from whichever copy was the last.
#include "analysis/traffic.h"
#include "opt/edit.h"
#include "opt/passes.h"

#include <math.h>

typedef struct {
  Arena *arena;
  Graph *graph;
  const LoopForest *forest;
  const Loop *loop;
  NodeVector results; // the loop's values that are used after it, or on a jump out of it
  NodeVector jumps_out;
  BlockId way_out; // its parameters are the number of the jump, and the results
  Rewriter rewriter;
} Chain;

static void redirect_uses(Chain *chain, Map *parameters, NodeId user) {
  Graph *graph = chain->graph;
  for (uint32_t index = 0; index < graph_node(graph, user)->operand_count; index++) {
    NodeId value = node_operand(graph, user, index);
    if (!loop_defines(chain->forest, chain->loop, value))
      continue;
    NodeId *parameter = map_slot(chain->arena, parameters, value);
    if (!*parameter) {
      *parameter = add_parameter_like(graph, chain->way_out, value);
      PUSH(chain->arena, &chain->results, value);
    }
    graph_node(graph, user)->operands[index] = *parameter;
  }
}

static void make_way_out(Chain *chain) {
  Graph *graph = chain->graph;
  FOR_EACH (exit, chain->loop->exits)
    if (node_opcode(graph, *exit) == OP_JUMP)
      PUSH(chain->arena, &chain->jumps_out, *exit);
  Location location = graph_block(graph, chain->loop->header)->location;
  Builder builder = {graph, chain->way_out = graph_add_block(graph, location), location};
  NodeId number = build_parameter(&builder, builder.block, INDEX_WIDTH);
  for (uint32_t index = 0; index < chain->jumps_out.count; index++) {
    NodeId jump = chain->jumps_out.items[index];
    NodeId is_taken = build_immediate(&builder, OP_EQUAL, number, index);
    if (index + 1 == chain->jumps_out.count)
      is_taken = build_not(&builder, build_immediate(&builder, OP_LESS, number, index));
    Node old = *graph_node(graph, jump);
    NodeId onward = build_jump(&builder, old.attribute, is_taken, exit_arguments(graph, jump));
    graph_node(graph, onward)->traffic = old.traffic;
  }
  Map parameters = {0};
  for (BlockId id = 0; id < graph->blocks.count; id++) {
    if (loop_contains(chain->forest, chain->loop, id))
      continue;
    FOR_EACH (node, graph_block(graph, id)->nodes)
      redirect_uses(chain, &parameters, *node);
    FOR_EACH (exit, graph_block(graph, id)->exits)
      redirect_uses(chain, &parameters, *exit);
  }
}

static void jump_out(Chain *chain, BlockId from, uint32_t number, NodeId predicate) {
  Builder *builder = &chain->rewriter.builder;
  NodeVector arguments = {0};
  PUSH(chain->arena, &arguments, build_constant(builder, INDEX_WIDTH, number));
  FOR_EACH (result, chain->results)
    PUSH(chain->arena, &arguments,
         dominates(&chain->forest->dominators, graph_node(chain->graph, *result)->block, from)
             ? rewriter_value(&chain->rewriter, *result)
             : build_constant(builder, node_width(chain->graph, *result), 0));
  build_jump(builder, chain->way_out, predicate, arguments);
}

static void return_anything(Builder *builder, NodeId predicate) {
  Graph *graph = builder->graph;
  NodeId result = graph->interface->result.width
                      ? build_constant(builder, graph->interface->result.width, 0)
                      : NO_NODE;
  build_return(builder, predicate, graph_block(graph, ENTRY_BLOCK)->parameters, result);
}

typedef struct {
  BlockId *blocks;     // for each of the loop's
  BlockId next;        // where it goes round to; NO_BLOCK if it never does
  bool goes_round;     // for certain
  double leaving_odds; // as a multiple of those of an average iteration
} Copy;

static void copy_exit(Chain *chain, const Copy *copy, NodeId id) {
  Rewriter *rewriter = &chain->rewriter;
  Node exit = *graph_node(chain->graph, id);
  NodeId predicate = rewriter_operand(rewriter, id, PREDICATE);
  rewriter->builder.location = exit.location;
  if (id == chain->loop->back_edges.items[0] && copy->next == NO_BLOCK) {
    // Never taken, but it keeps the block's exits complete.
    if (chain->jumps_out.count)
      jump_out(chain, exit.block, 0, predicate);
    else
      return_anything(&rewriter->builder, predicate);
  } else if (id == chain->loop->back_edges.items[0]) {
    build_jump(&rewriter->builder, copy->next,
               copy->goes_round ? build_bit(&rewriter->builder, true) : predicate,
               rewriter_arguments(rewriter, id));
  } else if (exit.opcode == OP_JUMP && loop_contains(chain->forest, chain->loop, exit.attribute)) {
    build_jump(&rewriter->builder, copy->blocks[exit.attribute], predicate,
               rewriter_arguments(rewriter, id));
  } else if (!copy->goes_round && exit.opcode != OP_JUMP) {
    rewriter_copy(rewriter, id, NO_NODE);
  } else if (!copy->goes_round) {
    uint32_t number = 0;
    while (chain->jumps_out.items[number] != id)
      number++;
    jump_out(chain, exit.block, number, predicate);
  }
}

static void copy_exits(Chain *chain, const Copy *copy, BlockId block) {
  const Graph *graph = chain->graph;
  FOR_EACH (exit, graph_block(graph, block)->exits) {
    uint32_t count = graph_block(graph, copy->blocks[block])->exits.count;
    copy_exit(chain, copy, *exit);
    NodeVector made = graph_block(graph, copy->blocks[block])->exits;
    const Node *old = graph_node(graph, *exit);
    bool stays = loop_contains(chain->forest, chain->loop, old->attribute);
    if (made.count > count)
      graph_node(graph, LAST(made))->traffic = old->traffic * (stays ? 1 : copy->leaving_odds);
  }
}

// For the copy that comes after `done` others.
static double leaving_odds(const LoopFacts *facts, uint64_t done, uint64_t factor) {
  if (!facts->law)
    return 1;
  double reached = foreseen_groups(facts, done, factor),
         passed = foreseen_groups(facts, done + 1, factor);
  return fmax((reached - passed) * (facts->likely_trips - 1), SELDOM) / fmax(passed, SELDOM);
}

// The copy's header is there already, and has the facts that it should.
static void copy_body(Chain *chain, Copy *copy) {
  Graph *graph = chain->graph;
  Rewriter *rewriter = &chain->rewriter;
  FOR_EACH (block, chain->loop->blocks) {
    Block old = *graph_block(graph, *block);
    if (*block != chain->loop->header) {
      copy->blocks[*block] = graph_add_block(graph, old.location);
      *graph_block(graph, copy->blocks[*block]) = block_like(&old);
    }
    rewriter_bind(rewriter, *block,
                  copy_parameters(&rewriter->builder, copy->blocks[*block], *block));
  }
  FOR_EACH (block, chain->loop->blocks) {
    rewriter->builder.block = copy->blocks[*block];
    rewriter_copy_nodes(rewriter, *block, NO_NODE);
    copy_exits(chain, copy, *block);
  }
}

static void unroll_nest(Chain *chain, uint64_t factor) {
  Graph *graph = chain->graph;
  const Loop *loop = chain->loop;
  Block head = *graph_block(graph, loop->header);
  bool is_whole = factor == head.loop.trip_bound;
  bool leaves_at_latch = loop->exits.count == 1 && loop_leaves_at_latch(graph, loop);
  make_way_out(chain);
  BlockId first = graph_add_block(graph, head.location);
  if (!is_whole)
    *graph_block(graph, first) = (Block){
        .name = head.name, .location = head.location, .loop = divided_facts(head.loop, factor)};
  Copy copy = {.blocks = NEW_ARRAY(chain->arena, BlockId, graph->blocks.count), .next = first};
  for (uint64_t done = 1; done <= factor; done++) {
    copy.blocks[loop->header] = copy.next;
    copy.next = done < factor ? graph_add_block(graph, head.location) : is_whole ? NO_BLOCK : first;
    copy.goes_round =
        leaves_at_latch && head.loop.trip_count && done % factor != head.loop.trip_count % factor;
    copy.leaving_odds = leaving_odds(&head.loop, done - 1, factor);
    copy_body(chain, &copy);
  }
  graph_node(graph, loop->entries.items[0])->attribute = first;
  limit_growth(graph, head.location, "unrolling this loop");
}

// One loop at a time, inner ones first.
static bool unroll_nests(Optimizer *optimizer, bool fully) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  if (!graph->interface->directives.count)
    return false;
  LoopForest forest = loops_find(arena, graph);
  FOR_EACH_REVERSE (loop, forest.loops) {
    const LoopFacts *facts = loop_facts(graph, *loop);
    if (wished_unrolling(facts) < 2 || !loop_is_simple(*loop) || loop_is_single(*loop))
      continue;
    uint64_t factor = unroll_factor(optimizer, *loop);
    if (!factor || (factor == facts->trip_bound) != fully)
      continue;
    Chain chain = {arena, graph, &forest, *loop, .rewriter = rewriter_begin(arena, graph)};
    unroll_nest(&chain, factor);
    return true;
  }
  return false;
}

bool unroll_nests_fully(Optimizer *optimizer) { return unroll_nests(optimizer, true); }

bool unroll_nests_partly(Optimizer *optimizer) { return unroll_nests(optimizer, false); }
