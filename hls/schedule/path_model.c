// Lays the operations of all blocks out in one order, as the items that cuts fall between.
#include "schedule/path_model.h"

#include "schedule/path_lengths.h"
#include "support/heap.h"
#include "support/number.h"

// In a larger block each step is one item, which keeps the work linear.
enum { LARGEST_DIVIDED_BLOCK = 256 };

uint32_t path_limit(const PathModel *model, NodeId node) {
  uint32_t resource = model->blocks->allocation.of_node[node].resource;
  return resource == NO_RESOURCE ? 0 : model->limits[resource];
}

bool path_needs_guard(const PathModel *model, NodeId node) {
  return path_limit(model, node) || !node_width(model->graph, node) ||
         node_is_volatile(model->graph, node);
}

NodeId path_condition(const PathModel *model, NodeId exit) {
  NodeId predicate = node_operand(model->graph, exit, PREDICATE);
  return model->is_negation[predicate] ? node_operand(model->graph, predicate, 0) : predicate;
}

static NodeVector order_operations(Arena *arena, const PathModel *model, BlockId block) {
  NodeVector nodes = graph_block(model->graph, block)->nodes, ordered = {0};
  Heap order = {0};
  for (uint32_t index = 0; index < nodes.count; index++) {
    NodeId node = nodes.items[index];
    if (node_kind(model->graph, node) != KIND_WIRING && !model->is_negation[node])
      heap_push(arena, &order, model->blocks->nodes[node].start, index);
  }
  while (order.count)
    PUSH(arena, &ordered, nodes.items[heap_pop(&order).index]);
  return ordered;
}

static void add_items(Arena *arena, PathModel *model, BlockId block) {
  const Schedule *blocks = model->blocks;
  NodeVector ordered = order_operations(arena, model, block);
  bool *is_tied = NEW_ARRAY(arena, bool, blocks->blocks[block].length); // to the step after it
  FOR_EACH (node, ordered)
    for (uint32_t step = blocks->nodes[*node].start; step < ready_step(blocks, *node); step++)
      is_tied[step] = true;
  model->first_item[block] = model->items.count;
  for (uint32_t next = 0; next < ordered.count;) {
    Item item = {block, {ordered.items + next, 1, 1}, blocks->nodes[ordered.items[next]].start, 0};
    while (is_tied[item.first_step + item.span])
      item.span++;
    uint32_t end = item.first_step + MAX(item.span, ordered.count > LARGEST_DIVIDED_BLOCK);
    for (next++; next < ordered.count && blocks->nodes[ordered.items[next]].start < end; next++)
      item.nodes.count++;
    PUSH(arena, &model->items, item);
  }
  PUSH(arena, &model->items, (Item){.block = block});
}

static void limit_to_units_used(Arena *arena, PathModel *model, const Block *block) {
  const Schedule *blocks = model->blocks;
  Map busy = {0};
  FOR_EACH (node, block->nodes) {
    const Operation *operation = &blocks->allocation.of_node[*node];
    for (uint32_t offset = 0; operation->resource != NO_RESOURCE && offset < operation->occupancy;
         offset++) {
      uint32_t used = ++*map_slot(
          arena, &busy, pair_key(operation->resource, blocks->nodes[*node].start + offset));
      model->limits[operation->resource] = MAX(model->limits[operation->resource], used);
    }
  }
}

static void find_limits(Arena *arena, PathModel *model, const Plan *plan, bool is_frugal) {
  const Allocation *allocation = &model->blocks->allocation;
  for (uint32_t index = 0; index < allocation->resources.count; index++) {
    const Resource *resource = &allocation->resources.items[index];
    if (!is_frugal || resource->unit_class == UNIT_NONE)
      model->limits[index] = resource->limit ? resource->limit : plan->pool_size;
  }
  if (is_frugal)
    FOR_EACH (block, model->graph->blocks)
      limit_to_units_used(arena, model, block);
}

PathModel path_model(Arena *arena, const Schedule *blocks, const Target *target, const Plan *plan,
                     bool is_frugal) {
  const Graph *graph = blocks->graph;
  PathModel model = {graph,
                     blocks,
                     target,
                     loops_find(arena, graph),
                     .first_item = NEW_ARRAY(arena, uint32_t, graph->blocks.count),
                     .starts_paths = NEW_ARRAY(arena, bool, graph->blocks.count),
                     .is_negation = find_branch_negations(arena, graph),
                     .limits = NEW_ARRAY(arena, uint32_t, blocks->allocation.resources.count)};
  find_limits(arena, &model, plan, is_frugal);
  FOR_EACH (block, model.forest.dominators.order) {
    add_items(arena, &model, *block);
    model.starts_paths[*block] = block_starts_paths(&model.forest, *block);
  }
  return model;
}
