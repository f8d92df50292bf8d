// Passes over the graph until no parameter or memory needs a larger range. One that keeps growing
// is widened, first to the bound that a branch sets and in the end to everything.
#include "analysis/value_ranges.h"

#include "analysis/range_transfer.h"
#include "support/number.h"

typedef struct {
  const LoopForest *forest;
  const Graph *graph;
  ValueRanges ranges;
  uint8_t *node_growths, *memory_growths;
  bool *is_visited;  // for each block
  uint32_t *changes; // for each node, the last pass that changed its range, counting from one
  uint32_t pass;
  bool has_grown;
} Analysis;

enum { EXACT_GROWTHS = 2, BOUNDED_GROWTHS = 5, MOST_PASSES = 24 };

// What one iteration adds to a parameter, if its next value is itself plus something.
static bool find_gain(const Analysis *analysis, NodeId value, NodeId parameter, uint32_t depth,
                      Range *gain) {
  const Node *node = graph_node(analysis->graph, value);
  const Range *ranges = analysis->ranges.of_node;
  Range other;
  if (value == parameter) {
    *gain = range_of_constant(node->width, 0);
    return true;
  }
  if (depth && node->opcode == OP_SELECT &&
      find_gain(analysis, node->operands[1], parameter, depth - 1, gain) &&
      find_gain(analysis, node->operands[2], parameter, depth - 1, &other)) {
    *gain = range_join(*gain, other);
    return true;
  }
  uint32_t sides = node->opcode == OP_ADD ? 2 : node->opcode == OP_SUBTRACT;
  for (uint32_t side = 0; depth && side < sides; side++)
    if (find_gain(analysis, node->operands[side], parameter, depth - 1, gain)) {
      other = ranges[node->operands[1 - side]];
      *gain = range_add(*gain, node->opcode == OP_ADD ? other : range_negate(other));
      return true;
    }
  return false;
}

// A counter or sum in a loop of bounded length.
static bool accumulated_range(const Analysis *analysis, NodeId parameter, uint32_t position,
                              Range *range) {
  enum { DEEPEST_SUM = 4 };
  const Graph *graph = analysis->graph;
  const Node *node = graph_node(graph, parameter);
  const Loop *loop = analysis->forest->innermost[node->block];
  Range gain;
  if (!loop || loop->header != node->block || !loop_is_simple(loop) ||
      !loop_facts(graph, loop)->trip_bound || node->width > WIDEST_RANGE ||
      !analysis->is_visited[loop_latch(graph, loop)] ||
      !find_gain(analysis, loop_next_value(graph, loop, position), parameter, DEEPEST_SUM, &gain))
    return false;
  Range rounds = {.high = loop_facts(graph, loop)->trip_bound - 1};
  *range = range_add(analysis->ranges.of_node[loop_first_value(graph, loop, position)],
                     range_multiply(node->width, range_nearest_zero(gain), rounds));
  return !range_is_full(*range);
}

// What the exits seen so far hand to a parameter; or, `at_most`, what the retreating ones could,
// going by their predicates alone.
static Range incoming_range(const Analysis *analysis, NodeId parameter, uint32_t position,
                            bool at_most) {
  const Graph *graph = analysis->graph;
  const Node *node = graph_node(graph, parameter);
  const Range *ranges = analysis->ranges.of_node;
  Range all = ranges[node->operand_count ? node->operands[0] : NO_NODE];
  FOR_EACH (exit, analysis->forest->incoming[node->block]) {
    if (!analysis->is_visited[graph_node(graph, *exit)->block])
      continue;
    NodeId value = node_operand(graph, *exit, FIRST_ARGUMENT + position);
    Range range =
        at_most && exit_retreats(analysis->forest, *exit) ? range_full(node->width) : ranges[value];
    range = range_refine(graph, ranges, value, range, node_operand(graph, *exit, PREDICATE), true);
    all = all.width ? range_join(all, range) : range;
  }
  return all;
}

// Moves each bound that has moved out to the limit's.
static Range widen(Range old, Range grown, Range limit) {
  bool is_signed = range_bits(limit, true) < limit.width || range_bits(limit, false) == limit.width;
  old = range_read_as(old, is_signed);
  grown = range_read_as(grown, is_signed);
  limit = range_read_as(limit, is_signed);
  Range wide = range_between(old.width, grown.low < old.low ? MIN(limit.low, grown.low) : grown.low,
                             grown.high > old.high ? MAX(limit.high, grown.high) : grown.high);
  return range_with_zeros(wide, grown.zeros);
}

static void grow(Analysis *analysis, Range *range, uint8_t *growths, Range grown) {
  *range = ++*growths > BOUNDED_GROWTHS ? range_full(range->width) : grown;
  analysis->has_grown = true;
}

static void visit_parameter(Analysis *analysis, NodeId parameter, uint32_t position) {
  Range *range = &analysis->ranges.of_node[parameter], needed;
  bool is_accumulated = accumulated_range(analysis, parameter, position, &needed);
  if (!is_accumulated)
    needed = incoming_range(analysis, parameter, position, false);
  if (!range->width) {
    *range = needed;
    analysis->has_grown = true;
    analysis->changes[parameter] = analysis->pass;
  } else if (!range_contains(*range, needed)) {
    Range grown = range_join(*range, needed);
    const Loop *loop = analysis->forest->innermost[graph_node(analysis->graph, parameter)->block];
    bool is_join = analysis->forest->is_reducible &&
                   graph_node(analysis->graph, parameter)->block != ENTRY_BLOCK &&
                   (!loop || loop->header != graph_node(analysis->graph, parameter)->block);
    if (!is_accumulated && !is_join && analysis->node_growths[parameter] >= EXACT_GROWTHS)
      grown = widen(*range, grown, incoming_range(analysis, parameter, position, true));
    grow(analysis, range, &analysis->node_growths[parameter], grown);
    analysis->changes[parameter] = analysis->pass;
  }
}

static void set_range(Analysis *analysis, NodeId id, Range range) {
  Range *old = &analysis->ranges.of_node[id];
  if (old->low != range.low || old->high != range.high || old->width != range.width ||
      old->zeros != range.zeros)
    analysis->changes[id] = analysis->pass;
  *old = range;
}

// A select also looks at what its condition compares, which is no operand.
static bool may_have_changed(const Analysis *analysis, const Node *node) {
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (analysis->changes[node->operands[index]] == analysis->pass)
      return true;
  return analysis->pass == 1 || node->opcode == OP_SELECT;
}

static void visit_node(Analysis *analysis, NodeId id) {
  const Node *node = graph_node(analysis->graph, id);
  Range *ranges = analysis->ranges.of_node;
  if (node->opcode == OP_LOAD) {
    // A memory may grow after its load is visited, and a back edge needs yet another pass.
    Range words = analysis->ranges.of_memory[node->attribute];
    analysis->has_grown |= ranges[id].width && !range_contains(ranges[id], words);
    set_range(analysis, id, words);
  } else if (node->opcode == OP_STORE) {
    Range *words = &analysis->ranges.of_memory[node->attribute];
    Range stored = ranges[node->operands[STORED_VALUE]];
    if (!range_contains(*words, stored))
      grow(analysis, words, &analysis->memory_growths[node->attribute], range_join(*words, stored));
  } else if (node->width && may_have_changed(analysis, node)) {
    set_range(analysis, id, range_of_operation(analysis->graph, ranges, id));
  }
}

static void visit_blocks(Analysis *analysis) {
  FOR_EACH (id, analysis->forest->dominators.order) {
    const Block *block = graph_block(analysis->graph, *id);
    for (uint32_t position = 0; position < block->parameters.count; position++)
      visit_parameter(analysis, block->parameters.items[position], position);
    FOR_EACH (node, block->nodes)
      visit_node(analysis, *node);
    analysis->is_visited[*id] = true;
  }
}

static Range initial_words(const Memory *memory) {
  if (memory->kind == MEMORY_ARGUMENT || memory->width > WIDEST_RANGE)
    return range_full(memory->width);
  Range range = range_of_constant(memory->width, memory->contents ? memory->contents[0] : 0);
  for (uint64_t index = 1; memory->contents && index < memory->length; index++)
    range = range_join(range, range_of_constant(memory->width, memory->contents[index]));
  return range;
}

// Growth can ripple through a long chain of loops. From here on, whatever grows is given up.
static void assume_nothing(Analysis *analysis) {
  FOR_EACH (block, analysis->graph->blocks)
    FOR_EACH (parameter, block->parameters)
      analysis->node_growths[*parameter] = BOUNDED_GROWTHS;
  for (MemoryId memory = 0; memory < analysis->graph->memories.count; memory++)
    analysis->memory_growths[memory] = BOUNDED_GROWTHS;
}

ValueRanges value_ranges_find(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  Analysis analysis = {
      forest,
      graph,
      {NEW_ARRAY(arena, Range, graph->nodes.count), NEW_ARRAY(arena, Range, graph->memories.count)},
      NEW_ARRAY(arena, uint8_t, graph->nodes.count),
      NEW_ARRAY(arena, uint8_t, graph->memories.count),
      NEW_ARRAY(arena, bool, graph->blocks.count),
      NEW_ARRAY(arena, uint32_t, graph->nodes.count),
      .has_grown = true};
  for (NodeId id = 1; id < graph->nodes.count; id++)
    if (node_is_constant(graph, id))
      analysis.ranges.of_node[id] =
          range_of_constant(node_width(graph, id), graph_node(graph, id)->words[0]);
    else if (node_opcode(graph, id) == OP_INPUT)
      analysis.ranges.of_node[id] = range_full(node_width(graph, id));
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    analysis.ranges.of_memory[memory] = initial_words(graph_memory(graph, memory));
  while (analysis.has_grown) {
    if (analysis.pass++ == MOST_PASSES)
      assume_nothing(&analysis);
    analysis.has_grown = false;
    visit_blocks(&analysis);
  }
  return analysis.ranges;
}
