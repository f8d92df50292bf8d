#include "analysis/loops.h"

#include "ir/sweep.h"

#include <math.h>

static Loop *outermost(Loop *loop) {
  while (loop->parent)
    loop = loop->parent;
  return loop;
}

// Walks back from the latches. Inner loops were found before, and are stepped over.
static void claim_blocks(Arena *arena, LoopForest *forest, Loop *loop) {
  BlockVector pending = {0};
  FOR_EACH (edge, loop->back_edges)
    PUSH(arena, &pending, graph_node(forest->graph, *edge)->block);
  forest->innermost[loop->header] = loop;
  while (pending.count) {
    BlockId block = POP(&pending);
    Loop *inner = forest->innermost[block] ? outermost(forest->innermost[block]) : NULL;
    if (inner == loop)
      continue;
    if (inner)
      inner->parent = loop;
    else
      forest->innermost[block] = loop;
    FOR_EACH (predecessor, forest->dominators.predecessors[inner ? inner->header : block])
      PUSH(arena, &pending, *predecessor);
  }
}

static void find_loop_at(Arena *arena, LoopForest *forest, BlockId header) {
  Loop loop = {.header = header};
  FOR_EACH (edge, forest->incoming[header]) {
    bool repeats = dominates(&forest->dominators, header, graph_node(forest->graph, *edge)->block);
    PUSH(arena, repeats ? &loop.back_edges : &loop.entries, *edge);
    forest->is_reducible &= repeats || !exit_retreats(forest, *edge);
  }
  if (loop.back_edges.count)
    claim_blocks(arena, forest, arena_copy(arena, &loop, 1, sizeof loop));
}

static void enrol_block(Arena *arena, LoopForest *forest, BlockId block) {
  Loop *innermost = forest->innermost[block];
  if (innermost && innermost->header == block) {
    PUSH(arena, &forest->loops, innermost);
    innermost->depth = innermost->parent ? innermost->parent->depth + 1 : 1;
    if (innermost->depth > MOST_NESTED_LOOPS)
      fail_at(
          graph_block(forest->graph, block)->location,
          "loops are nested more than %d deep\nmerge some of them into one, with a counter for all",
          MOST_NESTED_LOOPS);
    if (innermost->parent)
      PUSH(arena, &innermost->parent->children, innermost);
  }
  for (Loop *loop = innermost; loop; loop = loop->parent)
    PUSH(arena, &loop->blocks, block);
}

LoopForest loops_find(Arena *arena, const Graph *graph) {
  LoopForest forest = {graph,
                       dominators_find(arena, graph),
                       graph_incoming_exits(arena, graph),
                       .innermost = NEW_ARRAY(arena, Loop *, graph->blocks.count),
                       .block_count = graph->blocks.count,
                       .is_reducible = true};
  FOR_EACH_REVERSE (block, forest.dominators.order)
    if (*block != ENTRY_BLOCK)
      find_loop_at(arena, &forest, *block);
  FOR_EACH (block, forest.dominators.order)
    enrol_block(arena, &forest, *block);
  FOR_EACH (block, forest.dominators.order)
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      for (Loop *loop = forest.innermost[*block];
           loop && !loop_contains(&forest, loop, graph_node(graph, *exit)->attribute);
           loop = loop->parent)
        PUSH(arena, &loop->exits, *exit);
  return forest;
}

bool loop_contains(const LoopForest *forest, const Loop *loop, BlockId block) {
  const Loop *inner = block < forest->block_count ? forest->innermost[block] : NULL;
  while (inner && inner->depth > loop->depth)
    inner = inner->parent;
  return inner == loop;
}

bool loop_defines(const LoopForest *forest, const Loop *loop, NodeId value) {
  return loop_contains(forest, loop, graph_node(forest->graph, value)->block);
}

bool exit_retreats(const LoopForest *forest, NodeId exit) {
  const Node *node = graph_node(forest->graph, exit);
  return forest->dominators.position[node->attribute] <= forest->dominators.position[node->block];
}

bool loop_has_preheader(const LoopForest *forest, const Loop *loop) {
  return loop_is_simple(loop) &&
         forest->innermost[loop_preheader(forest->graph, loop)] == loop->parent;
}

bool loop_is_counted(const LoopForest *forest, const Loop *loop) {
  const Graph *graph = forest->graph;
  uint64_t trips = loop_facts(graph, loop)->trip_count;
  if (!loop_is_simple(loop) || !trips || trips > INT32_MAX || loop->exits.count != 1)
    return false;
  const Node *leave = graph_node(graph, loop->exits.items[0]);
  return leave->block == loop_latch(graph, loop) && forest->innermost[leave->block] == loop &&
         leave->opcode == OP_JUMP;
}

bool nest_is_rectangular(const LoopForest *forest, const Loop *outer) {
  if (outer->blocks.count != 3 || outer->children.count != 1 || !loop_is_counted(forest, outer))
    return false;
  const Loop *inner = outer->children.items[0];
  return loop_is_single(inner) && loop_is_counted(forest, inner) &&
         inner->header == outer->blocks.items[1] &&
         graph_block(forest->graph, outer->header)->exits.count == 1;
}

NodeId loop_first_value(const Graph *graph, const Loop *loop, uint32_t position) {
  return node_operand(graph, loop->entries.items[0], FIRST_ARGUMENT + position);
}

NodeId loop_next_value(const Graph *graph, const Loop *loop, uint32_t position) {
  return node_operand(graph, loop->back_edges.items[0], FIRST_ARGUMENT + position);
}

BlockId loop_preheader(const Graph *graph, const Loop *loop) {
  return graph_node(graph, loop->entries.items[0])->block;
}

BlockId loop_latch(const Graph *graph, const Loop *loop) {
  return graph_node(graph, loop->back_edges.items[0])->block;
}

NodeId loop_repeat_condition(const Graph *graph, const Loop *loop) {
  return node_operand(graph, loop->back_edges.items[0], PREDICATE);
}

bool loop_leaves_at_latch(const Graph *graph, const Loop *loop) {
  FOR_EACH (exit, loop->exits)
    if (graph_node(graph, *exit)->block != loop_latch(graph, loop))
      return false;
  return true;
}

uint64_t loop_node_count(const Graph *graph, const Loop *loop) {
  uint64_t count = 0;
  FOR_EACH (block, loop->blocks)
    count += graph_block(graph, *block)->nodes.count;
  return count;
}

uint32_t parameter_position(const Graph *graph, NodeId parameter) {
  const NodeId *parameters =
      graph_block(graph, graph_node(graph, parameter)->block)->parameters.items;
  uint32_t position = 0;
  while (parameters[position] != parameter)
    position++;
  return position;
}

NodeId block_self_jump(const Graph *graph, BlockId block) {
  NodeId found = NO_NODE;
  FOR_EACH (exit, graph_block(graph, block)->exits)
    if (graph_node(graph, *exit)->attribute == block) {
      if (found)
        return NO_NODE;
      found = *exit;
    }
  return found;
}

TripRange loop_trip_range(const LoopFacts *facts, bool takes_hints) {
  TripRange range = {fmax((double)facts->trip_count, 1),
                     facts->trip_bound ? (double)facts->trip_bound : INFINITY};
  if (!takes_hints || facts->trip_count || facts->hinted_most == 0)
    return range;
  double most = fmin(range.most, facts->hinted_most);
  return (TripRange){fmin(fmax(facts->hinted_least, 1), most), most};
}

double loop_hinted_trips(const LoopFacts *facts) {
  const Directive *hint = loop_wishes(facts)->trip_count;
  double trips = directive_has(hint, KEY_AVERAGE) ? directive_number(hint, KEY_AVERAGE, 0)
                                                  : (facts->hinted_least + facts->hinted_most) / 2;
  return fmax(facts->trip_bound ? fmin(trips, (double)facts->trip_bound) : trips, 1);
}
