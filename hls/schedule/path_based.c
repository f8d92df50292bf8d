// Builds the graph whose blocks are the states, with its schedule. A state holds a copy of each
// operation on each of its paths, so no value needs a multiplexer within it. Paths exclude one
// another, so each takes its units as if it were alone, and a guard says whose turn it is.
#include "schedule/path_based.h"

#include "analysis/traffic.h"
#include "ir/rewriter.h"
#include "ir/sweep.h"
#include "schedule/path_model.h"
#include "support/number.h"

// The copies that a path makes in one basic block. It sees those of the scopes before it too.
typedef struct {
  uint32_t outer; // itself for the first of a state
  BlockId block;
} Scope;

// A point on a path through a state.
typedef struct {
  uint32_t scope, step;
  NodeId guard;        // whether the path is taken; NO_NODE before any branch
  uint32_t *free_from; // for each limited unit, a step
  double chance;       // of the path, once the state is entered
} Point;

typedef struct {
  Point from;
  uint32_t to; // an item
  Location location;
  NodeVector arguments;
} Jump;

typedef struct {
  NodeId node, origin; // the controller's logic has no origin
  NodeSchedule schedule;
} Placement;

typedef struct {
  Arena *arena;
  const PathModel *model;
  const PathTree *trees;
  Rewriter rewriter;
  uint32_t *entries;    // for each item, the cuts that lead to it
  BlockId *block_at;    // for each item that starts a block
  uint32_t *first_unit; // of each resource among the limited units, and then their count
  NodeVector *wanted;   // for each block, the old values that its parameters stand for
  VECTOR(Scope) scopes;
  Map copies; // from a scope and an old value
  NodeVector pending;
  VECTOR(Jump) jumps;
  VECTOR(Placement) placements;
} StateMaker;

static uint32_t add_scope(StateMaker *maker, uint32_t outer, BlockId block) {
  PUSH(maker->arena, &maker->scopes, (Scope){outer, block});
  return maker->scopes.count - 1;
}

static NodeId set_copy(StateMaker *maker, uint32_t scope, NodeId old, NodeId copy) {
  return *map_slot(maker->arena, &maker->copies, pair_key(scope, old)) = copy;
}

// What the path has not made comes in as a parameter. NO_NODE for wiring that is yet to be laid.
static NodeId find_copy(StateMaker *maker, uint32_t scope, NodeId old) {
  const Graph *graph = maker->model->graph;
  if (node_is_floating(graph, old))
    return rewriter_value(&maker->rewriter, old);
  NodeId copy;
  while (!(copy = map_get(&maker->copies, pair_key(scope, old))) &&
         maker->scopes.items[scope].outer != scope)
    scope = maker->scopes.items[scope].outer;
  if (copy || node_kind(graph, old) == KIND_WIRING)
    return copy;
  BlockId block = maker->scopes.items[scope].block;
  ASSERT(block != ENTRY_BLOCK);
  maker->rewriter.builder.location = graph_node(graph, old)->location;
  copy = build_parameter(&maker->rewriter.builder, block, node_width(graph, old));
  graph_name_node(maker->rewriter.builder.graph, copy, graph_node(graph, old)->name);
  PUSH(maker->arena, &maker->wanted[block], old);
  return set_copy(maker, scope, old, copy);
}

static NodeId copy_of(StateMaker *maker, uint32_t scope, NodeId old) {
  if (!find_copy(maker, scope, old))
    PUSH(maker->arena, &maker->pending, old);
  while (maker->pending.count) {
    const Node *wiring = graph_node(maker->model->graph, LAST(maker->pending));
    uint32_t depth = maker->pending.count;
    NodeId operands[2];
    for (uint32_t index = 0; index < wiring->operand_count; index++)
      if (!(operands[index] = find_copy(maker, scope, wiring->operands[index])))
        PUSH(maker->arena, &maker->pending, wiring->operands[index]);
    if (maker->pending.count == depth)
      set_copy(maker, scope, POP(&maker->pending),
               build_node(&maker->rewriter.builder, wiring->opcode, wiring->width,
                          wiring->attribute, operands, wiring->operand_count));
  }
  return find_copy(maker, scope, old);
}

// Nothing is simplified, for each operation must stay what it was scheduled as.
static NodeId place(StateMaker *maker, const Point *point, Node node, NodeId origin) {
  node.block = maker->scopes.items[point->scope].block;
  NodeId id = graph_add_node(maker->rewriter.builder.graph, &node);
  NodeSchedule schedule = {.start = point->step,
                           .asap = point->step,
                           .alap = point->step,
                           .unit = ANY_UNIT,
                           .is_control = !origin};
  PUSH(maker->arena, &maker->placements, (Placement){id, origin, schedule});
  return id;
}

static NodeId place_gate(StateMaker *maker, const Point *point, Opcode opcode, NodeId *operands) {
  return place(maker, point,
               (Node){.opcode = opcode,
                      .width = 1,
                      .operand_count = (uint32_t)opcode_traits[opcode].operand_count,
                      .operands = operands},
               NO_NODE);
}

static NodeId guard_with(StateMaker *maker, const Point *point, NodeId condition) {
  if (!point->guard || node_is_value(maker->rewriter.builder.graph, condition, 1))
    return point->guard ? point->guard : condition;
  return place_gate(maker, point, OP_AND, (NodeId[]){point->guard, condition});
}

static NodeVector copy_operands(StateMaker *maker, uint32_t scope, NodeId old, uint32_t first) {
  const Node *node = graph_node(maker->model->graph, old);
  NodeVector operands = {0};
  for (uint32_t index = first; index < node->operand_count; index++)
    PUSH(maker->arena, &operands, copy_of(maker, scope, node->operands[index]));
  return operands;
}

static uint32_t take_unit(StateMaker *maker, const Point *point, NodeId old) {
  const Operation *operation = &maker->model->blocks->allocation.of_node[old];
  uint32_t *free_from = point->free_from + maker->first_unit[operation->resource], unit = 0;
  while (free_from[unit] > point->step) {
    unit++;
    ASSERT(unit < path_limit(maker->model, old));
  }
  free_from[unit] = point->step + operation->occupancy;
  return unit;
}

static void place_operation(StateMaker *maker, const Point *point, NodeId old) {
  const PathModel *model = maker->model;
  Builder *builder = &maker->rewriter.builder;
  Node node = *graph_node(model->graph, old);
  node.operands = copy_operands(maker, point->scope, old, 0).items;
  if (point->guard && node_kind(model->graph, old) == KIND_EFFECT && path_needs_guard(model, old))
    node.operands[PREDICATE] = guard_with(maker, point, node.operands[PREDICATE]);
  else if (point->guard && path_limit(model, old)) // so the guard is kept until this step
    node.operands[0] = build_node(builder, OP_AFTER, node_width(builder->graph, node.operands[0]),
                                  0, (NodeId[]){node.operands[0], point->guard}, 2);
  set_copy(maker, point->scope, old, place(maker, point, node, old));
  if (path_limit(model, old)) {
    LAST(maker->placements).schedule.unit = take_unit(maker, point, old);
    LAST(maker->placements).schedule.guard = point->guard;
  }
}

static void place_item(StateMaker *maker, Point point, const Item *item) {
  uint32_t first_step = point.step;
  FOR_EACH (node, item->nodes) {
    point.step = first_step + maker->model->blocks->nodes[*node].start - item->first_step;
    place_operation(maker, &point, *node);
  }
}

static void place_exit(StateMaker *maker, const Point *point, Node exit, NodeVector arguments) {
  NodeVector operands = {0};
  PUSH(maker->arena, &operands,
       point->guard ? point->guard : build_bit(&maker->rewriter.builder, true));
  FOR_EACH (argument, arguments)
    PUSH(maker->arena, &operands, *argument);
  exit.traffic = point->chance;
  exit.operands = operands.items;
  exit.operand_count = operands.count;
  place(maker, point, exit, NO_NODE);
}

static uint32_t limited_units(const StateMaker *maker) {
  return maker->first_unit[maker->model->blocks->allocation.resources.count];
}

static void follow_exit(StateMaker *maker, Point *point, NodeId old) {
  const Graph *graph = maker->model->graph;
  const Node *exit = graph_node(graph, old);
  if (graph_has_traffic(graph))
    point->chance *= exit->traffic / block_runs(graph, exit->block);
  if (graph_block(graph, exit->block)->exits.count > 1) {
    NodeId condition = copy_of(maker, point->scope, path_condition(maker->model, old));
    if (maker->model->is_negation[exit->operands[PREDICATE]])
      condition = place_gate(maker, point, OP_NOT, &condition);
    point->guard = guard_with(maker, point, condition);
    point->free_from =
        arena_copy(maker->arena, point->free_from, limited_units(maker), sizeof(uint32_t));
  }
  NodeVector arguments = copy_operands(maker, point->scope, old, FIRST_ARGUMENT);
  if (exit->opcode == OP_RETURN) {
    place_exit(maker, point, *exit, arguments);
    return;
  }
  point->scope = add_scope(maker, point->scope, maker->rewriter.builder.block);
  for (uint32_t position = 0; position < arguments.count; position++)
    set_copy(maker, point->scope, graph_block(graph, exit->attribute)->parameters.items[position],
             arguments.items[position]);
}

// Returns a state that only ever follows this one, and so is its block's next step, or NO_ITEM.
static uint32_t place_tree(StateMaker *maker, PathTree tree, Point *start) {
  Point *points = NEW_ARRAY(maker->arena, Point, tree.count);
  for (uint32_t index = 0; index < tree.count; index++) {
    const Visit *visit = &tree.items[index];
    Point *point = &points[index];
    *point = index ? points[visit->parent] : *start;
    point->step = start->step + visit->step;
    if (visit->exit)
      follow_exit(maker, point, visit->exit);
    if (visit->item == NO_ITEM)
      continue;
    const Item *item = &maker->model->items.items[visit->item];
    if (visit->kind == VISIT_RUNS) {
      place_item(maker, *point, item);
    } else if (visit->kind == VISIT_CUT && !point->guard && maker->entries[visit->item] == 1) {
      *start = *point;
      start->step++;
      maker->entries[visit->item] = 0;
      return visit->item;
    } else {
      NodeId next = item->nodes.count ? item->nodes.items[0] : NO_NODE;
      Location location =
          graph_node(maker->model->graph, visit->exit ? visit->exit : next)->location;
      PUSH(maker->arena, &maker->jumps, (Jump){*point, visit->item, location, {0}});
    }
  }
  return NO_ITEM;
}

static void make_block(StateMaker *maker, uint32_t item) {
  const PathModel *model = maker->model;
  Builder *builder = &maker->rewriter.builder;
  BlockId origin = model->items.items[item].block;
  const Block *old = graph_block(model->graph, origin);
  builder->block = maker->block_at[item] =
      item ? graph_add_block(builder->graph, old->location) : ENTRY_BLOCK;
  if (item == model->first_item[origin])
    *graph_block(builder->graph, builder->block) =
        (Block){.name = old->name, .location = old->location, .loop = old->loop};
  Point point = {.scope = add_scope(maker, maker->scopes.count, builder->block),
                 .free_from = NEW_ARRAY(maker->arena, uint32_t, limited_units(maker)),
                 .chance = graph_has_traffic(model->graph)};
  if (!item)
    FOR_EACH (parameter, old->parameters) {
      builder->location = graph_node(model->graph, *parameter)->location;
      NodeId state = rewrite_unchanged(&maker->rewriter, *parameter);
      graph_name_node(builder->graph, state, graph_node(model->graph, *parameter)->name);
      set_copy(maker, point.scope, *parameter, state);
    }
  while (item != NO_ITEM)
    item = place_tree(maker, maker->trees[item], &point);
}

// A value that a state only hands on becomes a parameter of it too, and so on back to its maker.
static void place_jumps(StateMaker *maker) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH_REVERSE (jump, maker->jumps) {
      const NodeVector *wanted = &maker->wanted[maker->block_at[jump->to]];
      has_grown |= jump->arguments.count < wanted->count;
      while (jump->arguments.count < wanted->count)
        PUSH(maker->arena, &jump->arguments,
             find_copy(maker, jump->from.scope, wanted->items[jump->arguments.count]));
    }
  }
  FOR_EACH (jump, maker->jumps)
    place_exit(maker, &jump->from,
               (Node){.opcode = OP_JUMP,
                      .attribute = maker->block_at[jump->to],
                      .location = jump->location},
               jump->arguments);
}

static void make_graph(StateMaker *maker) {
  const PathModel *model = maker->model;
  const Allocation *allocation = &model->blocks->allocation;
  Graph *graph = maker->rewriter.builder.graph;
  FOR_EACH (memory, model->graph->memories)
    graph_add_memory(graph, *memory);
  for (uint32_t index = 0; index < allocation->resources.count; index++)
    maker->first_unit[index + 1] =
        maker->first_unit[index] +
        MIN(model->limits[index], allocation->resources.items[index].operations.count);
  for (uint32_t item = 0; item < model->items.count; item++)
    FOR_EACH (visit, maker->trees[item])
      if (visit->kind != VISIT_RUNS && visit->item != NO_ITEM)
        maker->entries[visit->item]++;
  for (uint32_t item = 0; item < model->items.count; item++)
    if (!item || maker->entries[item])
      make_block(maker, item);
  place_jumps(maker);
  graph_sweep(graph);
  graph->is_verbatim = model->graph->is_verbatim;
  graph->traffic = model->graph->traffic;
  if (graph_has_traffic(graph)) {
    LoopForest forest = loops_find(maker->arena, graph);
    traffic_solve(&forest);
  }
}

// Each copy runs on what its origin was given, and takes as long.
static void record(Arena *arena, const Schedule *blocks, Schedule *schedule, Placement placement) {
  NodeId node = placement.node;
  Operation *operation = &schedule->allocation.of_node[node];
  NodeSchedule *steps = &schedule->nodes[node];
  *steps = placement.schedule;
  steps->guard = steps->guard ? graph_resolve(schedule->graph, steps->guard) : NO_NODE;
  if (placement.origin)
    *operation = blocks->allocation.of_node[placement.origin];
  if (placement.origin && blocks->graph->blocks.count == 1) {
    steps->asap = MIN(steps->asap, blocks->nodes[placement.origin].asap);
    steps->alap = MAX(steps->alap, blocks->nodes[placement.origin].alap);
  }
  if (operation->resource != NO_RESOURCE)
    PUSH(arena, &schedule->allocation.resources.items[operation->resource].operations, node);
  BlockSchedule *block = &schedule->blocks[graph_node(schedule->graph, node)->block];
  block->length = MAX(block->length, ready_step(schedule, node) + 1);
}

static Schedule *make_schedule(Arena *arena, const StateMaker *maker) {
  const Graph *graph = maker->rewriter.builder.graph;
  const Schedule *blocks = maker->model->blocks;
  const Target *target = maker->model->target;
  Schedule *schedule = schedule_create(
      arena, graph,
      (Allocation){.rams = blocks->allocation.rams,
                   .of_node = NEW_ARRAY(arena, Operation, graph->nodes.count),
                   .costs = graph_costs(arena, graph, target->library, target->budget),
                   .gate_delay = blocks->allocation.gate_delay});
  schedule->iteration_bound = blocks->iteration_bound;
  FOR_EACH (node, blocks->critical_cycle) // of a data-flow graph, which is all in the first scope
    PUSH(arena, &schedule->critical_cycle, map_get(&maker->copies, pair_key(0, *node)));
  FOR_EACH (resource, blocks->allocation.resources) {
    PUSH(arena, &schedule->allocation.resources, *resource);
    LAST(schedule->allocation.resources).operations = (NodeVector){0};
  }
  for (NodeId node = 0; node < graph->nodes.count; node++)
    schedule->allocation.of_node[node] = (Operation){.resource = NO_RESOURCE, .occupancy = 1};
  for (BlockId block = 0; block < graph->blocks.count; block++)
    schedule->blocks[block].limiting_resource = NO_RESOURCE;
  FOR_EACH (placement, maker->placements)
    if (graph_node(graph, placement->node)->block != NO_BLOCK)
      record(arena, blocks, schedule, *placement);
  return schedule;
}

Schedule *schedule_paths(Arena *arena, const Schedule *blocks, const Target *target,
                         const Plan *plan, bool is_frugal, Graph **states) {
  Arena *scratch = arena_create();
  const Graph *graph = blocks->graph;
  PathModel model = path_model(scratch, blocks, target, plan, is_frugal);
  *states = graph_create(graph->interface, true);
  StateMaker maker = {.arena = scratch,
                      .model = &model,
                      .trees = path_cuts_choose(scratch, &model),
                      .rewriter = {.builder = {*states, ENTRY_BLOCK, NOWHERE},
                                   .from = graph,
                                   .copies = NEW_ARRAY(scratch, NodeId, graph->nodes.count),
                                   .count = graph->nodes.count},
                      .entries = NEW_ARRAY(scratch, uint32_t, model.items.count),
                      .block_at = NEW_ARRAY(scratch, BlockId, model.items.count),
                      .first_unit =
                          NEW_ARRAY(scratch, uint32_t, blocks->allocation.resources.count + 1),
                      .wanted = NEW_ARRAY(scratch, NodeVector, model.items.count)};
  make_graph(&maker);
  Schedule *schedule = make_schedule(arena, &maker);
  arena_destroy(scratch);
  return schedule;
}
