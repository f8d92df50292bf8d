// If-conversion. A block joins the region of its predecessors if they all lie in one, in the same
// loop. Its effects then run under a predicate, and its parameters become selects.
#include "analysis/costly_arms.h"
#include "ir/compose.h"
#include "opt/edit.h"
#include "opt/passes.h"

typedef struct {
  Arena *arena;
  LoopForest forest;
  Rewriter rewriter;
  BlockId *heads;        // of each block's region
  BlockId *meetings;     // the block of the region that every path from a block reaches first
  NodeId *guards;        // whether a block runs
  NodeId *local_guards;  // the same, given that its dominator runs
  uint32_t *sizes;       // of each region, in nodes
  const bool *is_costly; // see analysis/costly_arms.h
  bool keeps_branches;   // and only joins straight lines
} Conversion;

// Every path through a region pays for the whole of it. A pipeline makes up for far more.
static bool is_full(const Conversion *conversion, BlockId head) {
  enum { MOST_NODES = 400, MOST_NODES_IN_PIPELINE = 2000 };
  const Loop *loop = conversion->forest.innermost[head];
  return conversion->sizes[head] >
         (loop && !loop->children.count ? MOST_NODES_IN_PIPELINE : MOST_NODES);
}

// A pipeline that the user asks for must be one block, whatever that costs.
static bool is_wished_whole(const Conversion *conversion, BlockId block) {
  const Graph *graph = conversion->forest.graph;
  const Loop *loop = conversion->forest.innermost[block];
  if (!loop)
    return graph->interface->call_interval;
  const LoopWishes *wishes = loop_wishes(loop_facts(graph, loop));
  return wishes->unrolled_by || directive_is_on(wishes->pipeline);
}

static BlockId find_head(const Conversion *conversion, BlockId block) {
  const LoopForest *forest = &conversion->forest;
  const Graph *graph = forest->graph;
  if (block == ENTRY_BLOCK)
    return block;
  BlockId parent = forest->dominators.parent[block], head = conversion->heads[parent];
  bool is_straight =
      forest->incoming[block].count == 1 && graph_block(graph, parent)->exits.count == 1;
  bool is_too_dear = (conversion->is_costly[block] || is_full(conversion, head)) &&
                     !is_wished_whole(conversion, block);
  if (forest->innermost[block] != forest->innermost[head] ||
      (!is_straight && (conversion->keeps_branches || is_too_dear)))
    return block;
  FOR_EACH (edge, forest->incoming[block])
    if (exit_retreats(forest, *edge) || conversion->heads[graph_node(graph, *edge)->block] != head)
      return block;
  return head;
}

static bool stays_inside(const Conversion *conversion, NodeId exit) {
  const Node *node = graph_node(conversion->forest.graph, exit);
  return conversion->heads[node->attribute] == conversion->heads[node->block] &&
         conversion->heads[node->attribute] != node->attribute;
}

// The post-dominator within the region; NO_BLOCK stands for the way out.
static BlockId find_meeting(const Conversion *conversion, BlockId block) {
  const Graph *graph = conversion->forest.graph;
  const uint32_t *position = conversion->forest.dominators.position;
  BlockId meeting = block;
  FOR_EACH (exit, graph_block(graph, block)->exits) {
    BlockId other =
        stays_inside(conversion, *exit) ? graph_node(graph, *exit)->attribute : NO_BLOCK;
    meeting = meeting == block ? other : meeting;
    while (meeting != other && meeting != NO_BLOCK && other != NO_BLOCK)
      if (position[meeting] < position[other])
        meeting = conversion->meetings[meeting];
      else
        other = conversion->meetings[other];
    if (meeting != other || meeting == NO_BLOCK)
      return NO_BLOCK;
  }
  return meeting;
}

// Whether an edge is taken, given that `above` runs. Leaving out the conditions further up keeps
// selects from waiting for them.
static NodeId edge_condition(Conversion *conversion, NodeId edge, BlockId above) {
  enum { LONGEST_WALK = 6 };
  Builder *builder = &conversion->rewriter.builder;
  BlockId source = graph_node(builder->graph, edge)->block;
  NodeId path[LONGEST_WALK], condition = build_bit(builder, true);
  uint32_t length = 0;
  for (; source != above && length < LONGEST_WALK;
       source = conversion->forest.dominators.parent[source])
    path[length++] = conversion->local_guards[source];
  if (source != above)
    condition = conversion->guards[source];
  while (length)
    condition = build_and(builder, condition, path[--length]);
  return build_and(builder, condition, rewriter_operand(&conversion->rewriter, edge, PREDICATE));
}

static void enter_block(Conversion *conversion, BlockId block) {
  Rewriter *rewriter = &conversion->rewriter;
  Builder *builder = &rewriter->builder;
  const Graph *graph = builder->graph;
  BlockId parent = conversion->forest.dominators.parent[block];
  NodeVector edges = conversion->forest.incoming[block], conditions = {0};
  builder->location = graph_node(graph, edges.items[0])->location;
  FOR_EACH (edge, edges)
    PUSH(conversion->arena, &conditions, edge_condition(conversion, *edge, parent));
  conversion->local_guards[block] =
      conversion->meetings[parent] == block
          ? build_bit(builder, true)
          : build_tree(builder, OP_OR, conditions.items, conditions.count);
  conversion->guards[block] =
      build_and(builder, conversion->guards[parent], conversion->local_guards[block]);
  bind_join(conversion->arena, rewriter, edges, conditions);
}

static void convert_region(Conversion *conversion, BlockId head, BlockVector members) {
  Rewriter *rewriter = &conversion->rewriter;
  Graph *graph = rewriter->builder.graph;
  NodeVector head_exits = graph_block(graph, head)->exits;
  graph_block(graph, head)->exits = (NodeVector){0};
  rewriter->builder.block = head;
  conversion->guards[head] = build_bit(&rewriter->builder, true);
  FOR_EACH (exit, head_exits)
    if (!stays_inside(conversion, *exit))
      PUSH(graph->arena, &graph_block(graph, head)->exits, *exit);
  FOR_EACH (member, members) {
    enter_block(conversion, *member);
    // A verbatim graph only joins straight lines, and must gain no `and`.
    NodeId guard = graph->is_verbatim ? NO_NODE : conversion->guards[*member];
    rewriter_copy_nodes(rewriter, *member, guard);
    rewriter_replace_block(rewriter, *member);
    FOR_EACH (exit, graph_block(graph, *member)->exits)
      if (!stays_inside(conversion, *exit))
        rewriter_copy(rewriter, *exit, guard);
  }
}

bool convert_branches(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  uint32_t count = graph->blocks.count;
  Conversion conversion = {arena,
                           loops_find(arena, graph),
                           rewriter_begin(arena, graph),
                           NEW_ARRAY(arena, BlockId, count),
                           NEW_ARRAY(arena, BlockId, count),
                           NEW_ARRAY(arena, NodeId, count),
                           NEW_ARRAY(arena, NodeId, count),
                           NEW_ARRAY(arena, uint32_t, count),
                           NULL,
                           graph->is_verbatim || optimizer->target->keeps_branches};
  conversion.is_costly = optimizer->target->is_elastic
                             ? find_slow_arms(arena, &conversion.forest)
                             : find_costly_arms(arena, &conversion.forest);
  BlockVector order = conversion.forest.dominators.order;
  BlockVector *members = NEW_ARRAY(arena, BlockVector, count);
  FOR_EACH (block, order) {
    BlockId head = conversion.heads[*block] = find_head(&conversion, *block);
    conversion.sizes[head] += graph_block(graph, *block)->nodes.count;
    if (head != *block)
      PUSH(arena, &members[head], *block);
  }
  FOR_EACH_REVERSE (block, order)
    conversion.meetings[*block] = find_meeting(&conversion, *block);
  bool changed = false;
  FOR_EACH (head, order) {
    if (conversion.heads[*head] != *head)
      continue;
    convert_region(&conversion, *head, members[*head]);
    uint32_t exit_count = graph_block(graph, *head)->exits.count;
    if (!conversion.keeps_branches)
      merge_exits(arena, graph, *head);
    changed |= members[*head].count || graph_block(graph, *head)->exits.count != exit_count;
  }
  return changed;
}
