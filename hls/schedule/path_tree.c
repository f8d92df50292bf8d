// The constraint intervals of the paths from an item. An interval is a stretch of a path that
// cannot be one state, so it must hold a cut. Cutting each path at the first end of an interval,
// again and again, is a minimum clique cover of its interval graph, so that first end is all that
// is sought.
#include "analysis/dependence.h"
#include "schedule/path_model.h"
#include "support/number.h"

// What follows a join is copied for each way into it, and these bound the copies in one state.
enum { MOST_COPIES = 64, MOST_BLOCKS = 32 };

// A unit or an effect of the cycle at hand. They are linked backwards along their path.
typedef struct {
  NodeId node;
  uint32_t before;
} Claim;

// A visit, with what the path has done on its way there.
typedef struct {
  Visit visit;
  uint32_t cycle;      // a number that no other has, on any path of any tree
  uint32_t last_claim; // counted from one
  uint32_t copies, blocks;
  bool has_branched, has_joined_late;
  Picoseconds guard_time; // when it is known that this path is taken
} Walk;

typedef struct {
  uint32_t cycle; // in any other, the value comes from a register
  Picoseconds time;
} Arrival;

struct TreeGrower {
  Arena *arena;
  const PathModel *model;
  SourceFinder finder;
  Arrival *arrivals; // for each node, on the path at hand
  uint32_t cycles;
  VECTOR(Claim) claims;
  VECTOR(Walk) pending;
  PathTree tree;
};

TreeGrower *tree_grower_create(Arena *arena, const PathModel *model) {
  TreeGrower *grower = NEW(arena, TreeGrower);
  *grower = (TreeGrower){arena, model, source_finder_begin(arena, model->graph),
                         .arrivals = NEW_ARRAY(arena, Arrival, model->graph->nodes.count)};
  return grower;
}

static const Operation *operation_of(const TreeGrower *grower, NodeId node) {
  return &grower->model->blocks->allocation.of_node[node];
}

static Picoseconds gate_delay(const TreeGrower *grower) {
  const PathModel *model = grower->model;
  return model->target->library->is_stepwise ? 0 : model->blocks->allocation.gate_delay;
}

static Picoseconds arrival_of(TreeGrower *grower, const Walk *walk, NodeId value,
                              Picoseconds overlap) {
  Picoseconds latest = 0;
  NodeVector sources = sources_of(&grower->finder, value);
  FOR_EACH (source, sources)
    if (grower->arrivals[*source].cycle == walk->cycle)
      latest = MAX(latest, grower->arrivals[*source].time -
                               (operation_of(grower, *source)->is_opaque ? 0 : overlap));
  return latest;
}

static bool meets_clock(const TreeGrower *grower, NodeId node, Picoseconds time) {
  return !time || time + operation_of(grower, node)->input_delay <= grower->model->target->budget;
}

static Picoseconds start_time(TreeGrower *grower, const Walk *walk, NodeId id) {
  const PathModel *model = grower->model;
  const Node *node = graph_node(model->graph, id);
  bool is_packed =
      node_kind(model->graph, id) != KIND_EFFECT && !operation_of(grower, id)->is_opaque;
  Picoseconds time = path_needs_guard(model, id) ? walk->guard_time : 0;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    Picoseconds arrival = arrival_of(
        grower, walk, node->operands[index],
        is_packed ? graph_costs_overlap(&model->blocks->allocation.costs, id, index) : 0);
    time = MAX(time, arrival);
  }
  return time;
}

// A unit's result never counts as there at once, or another's multiplexers could make a loop of it.
static void note_result(TreeGrower *grower, const Walk *walk, NodeId node, Picoseconds start) {
  const Operation *operation = operation_of(grower, node);
  bool is_steered = walk->has_branched && !operation->latency && path_limit(grower->model, node);
  Picoseconds time =
      operation->is_opaque ? MAX(operation->output_delay, 1) : start + operation->input_delay;
  grower->arrivals[node] = (Arrival){walk->cycle, time + (is_steered ? gate_delay(grower) : 0)};
}

static void claim(TreeGrower *grower, Walk *walk, NodeId node) {
  if (!path_needs_guard(grower->model, node))
    return;
  PUSH(grower->arena, &grower->claims, (Claim){node, walk->last_claim});
  walk->last_claim = grower->claims.count;
}

// Subscripts tell accesses apart only within a block.
static bool must_follow(const Graph *graph, NodeId earlier, NodeId later) {
  const Node *first = graph_node(graph, earlier), *second = graph_node(graph, later);
  if (first->opcode == OP_OUTPUT)
    return second->opcode == OP_OUTPUT && first->attribute == second->attribute;
  if (node_channel(graph, earlier) && first->opcode == OP_STORE && node_channel(graph, later))
    return true; // what comes next may be the answer
  if (node_is_volatile(graph, earlier))
    return node_is_access(graph, later) && first->attribute == second->attribute;
  return first->opcode == OP_STORE && node_is_access(graph, later) &&
         first->attribute == second->attribute &&
         (first->block != second->block || accesses_may_meet(graph, earlier, later));
}

// The claims after `settled` are of the node's own item, whose dependences hold already.
static bool conflicts(const TreeGrower *grower, const Walk *walk, NodeId node, uint32_t settled) {
  uint32_t limit = path_limit(grower->model, node), used = 0;
  if (!limit && node_kind(grower->model->graph, node) != KIND_EFFECT)
    return false;
  for (uint32_t at = walk->last_claim; at; at = grower->claims.items[at - 1].before) {
    NodeId other = grower->claims.items[at - 1].node;
    used += operation_of(grower, other)->resource == operation_of(grower, node)->resource;
    if (at <= settled && must_follow(grower->model->graph, other, node))
      return true;
  }
  return limit && used >= limit;
}

// Moves on to the cycle in which an item's last results come.
static void await_results(TreeGrower *grower, Walk *walk, const Item *item) {
  const Schedule *blocks = grower->model->blocks;
  uint32_t last_step = item->first_step + item->span;
  walk->visit.step += item->span;
  walk->cycle = ++grower->cycles;
  walk->last_claim = 0;
  walk->guard_time = 0;
  FOR_EACH (node, item->nodes) {
    if (ready_step(blocks, *node) == last_step)
      note_result(grower, walk, *node, 0);
    if (blocks->nodes[*node].start + operation_of(grower, *node)->occupancy > last_step)
      claim(grower, walk, *node);
  }
}

// The first item of a state always fits: its block's schedule has shown that.
static bool run_operations(TreeGrower *grower, Walk *walk, const Item *item, bool is_first) {
  uint32_t settled = walk->last_claim;
  // Otherwise each series of branches with slow arms would be copied as a whole.
  if (item->span && walk->has_joined_late)
    return false;
  FOR_EACH (node, item->nodes) {
    if (grower->model->blocks->nodes[*node].start > item->first_step)
      break;
    Picoseconds time = start_time(grower, walk, *node);
    if (!is_first && (!meets_clock(grower, *node, time) || conflicts(grower, walk, *node, settled)))
      return false;
    note_result(grower, walk, *node, time);
    claim(grower, walk, *node);
  }
  if (item->span)
    await_results(grower, walk, item);
  Walk next = *walk;
  next.visit =
      (Visit){VISIT_RUNS, walk->visit.item + 1, grower->tree.count, NO_NODE, walk->visit.step};
  PUSH(grower->arena, &grower->pending, next);
  return true;
}

static Picoseconds guard_time_after(TreeGrower *grower, const Walk *walk, NodeId exit) {
  Picoseconds own = arrival_of(grower, walk, path_condition(grower->model, exit), 0);
  if (!own)
    return walk->guard_time;
  return MAX(own, walk->guard_time) + (walk->has_branched ? gate_delay(grower) : 0);
}

static bool exit_fits(TreeGrower *grower, const Walk *walk, NodeId exit) {
  const Node *node = graph_node(grower->model->graph, exit);
  for (uint32_t index = FIRST_ARGUMENT; index < node->operand_count; index++)
    if (!meets_clock(grower, exit, arrival_of(grower, walk, node->operands[index], 0)))
      return false;
  return meets_clock(grower, exit, guard_time_after(grower, walk, exit));
}

static bool run_exits(TreeGrower *grower, const Walk *walk, NodeVector exits) {
  const PathModel *model = grower->model;
  FOR_EACH (exit, exits)
    if (!exit_fits(grower, walk, *exit))
      return false;
  FOR_EACH_REVERSE (exit, exits) {
    BlockId target = graph_node(model->graph, *exit)->attribute;
    uint32_t ways = model->forest.incoming[target].count;
    Walk next = *walk;
    next.guard_time = guard_time_after(grower, walk, *exit);
    next.has_branched |= exits.count > 1;
    next.has_joined_late |= ways > 1 && walk->visit.step;
    next.copies *= ways;
    bool is_too_large =
        ++next.blocks > MOST_BLOCKS || (ways > 1 && walk->copies > 1 && next.copies > MOST_COPIES);
    VisitKind kind = is_too_large ? VISIT_CUT : VISIT_RUNS;
    next.visit = (Visit){model->starts_paths[target] ? VISIT_ENDS : kind,
                         target == ENTRY_BLOCK ? NO_ITEM : model->first_item[target],
                         grower->tree.count, *exit, walk->visit.step};
    PUSH(grower->arena, &grower->pending, next);
  }
  return true;
}

static void pass_arguments(TreeGrower *grower, const Walk *walk) {
  const Graph *graph = grower->model->graph;
  const Node *exit = graph_node(graph, walk->visit.exit);
  NodeVector parameters = graph_block(graph, exit->attribute)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++)
    grower->arrivals[parameters.items[position]] = (Arrival){
        walk->cycle, arrival_of(grower, walk, exit->operands[FIRST_ARGUMENT + position], 0)};
}

static bool run_item(TreeGrower *grower, Walk walk) {
  const Item *item = &grower->model->items.items[walk.visit.item];
  if (walk.visit.exit)
    pass_arguments(grower, &walk);
  return item->nodes.count
             ? run_operations(grower, &walk, item, !grower->tree.count)
             : run_exits(grower, &walk, graph_block(grower->model->graph, item->block)->exits);
}

PathTree path_tree_grow(TreeGrower *grower, uint32_t item) {
  grower->tree.count = grower->claims.count = 0;
  PUSH(grower->arena, &grower->pending,
       (Walk){.visit = {.item = item}, .cycle = ++grower->cycles, .copies = 1});
  while (grower->pending.count) {
    Walk walk = POP(&grower->pending);
    if (walk.visit.kind == VISIT_RUNS && !run_item(grower, walk))
      walk.visit.kind = VISIT_CUT;
    PUSH(grower->arena, &grower->tree, walk.visit);
  }
  return grower->tree;
}
