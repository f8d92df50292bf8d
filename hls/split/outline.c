#include "split/outline.h"

#include "opt/edit.h"
#include "support/number.h"

// Whether all ways into its target, but for those round a loop, are this exit.
static bool is_only_way_in(const LoopForest *forest, NodeId exit) {
  const Node *node = graph_node(forest->graph, exit);
  FOR_EACH (other, forest->incoming[node->attribute])
    if (*other != exit && !exit_retreats(forest, *other))
      return false;
  return !exit_retreats(forest, exit);
}

bool drop_repeated_guards(Arena *arena, Graph *graph) {
  LoopForest forest = loops_find(arena, graph);
  BlockVector *holds_from = NEW_ARRAY(arena, BlockVector, graph->nodes.count); // for each condition
  bool has_changed = false;
  FOR_EACH (id, forest.dominators.order) {
    NodeVector *exits = &graph_block(graph, *id)->exits;
    NodeId sure = NO_NODE;
    FOR_EACH (exit, *exits)
      FOR_EACH (start, holds_from[node_operand(graph, *exit, PREDICATE)])
        sure = dominates(&forest.dominators, *start, *id) ? *exit : sure;
    if (sure) {
      graph_node(graph, sure)->operands[PREDICATE] = build_bit(&(Builder){.graph = graph}, true);
      exits->items[0] = sure;
      exits->count = 1;
      has_changed = true;
    }
    FOR_EACH (exit, *exits)
      if (exits->count > 1 && is_only_way_in(&forest, *exit))
        PUSH(arena, &holds_from[node_operand(graph, *exit, PREDICATE)],
             graph_node(graph, *exit)->attribute);
  }
  return has_changed;
}

static bool is_own_loop(const Directive *directive, Location loop) {
  return directive->loop.column == loop.column && locations_share_line(directive->loop, loop);
}

bool dataflow_encloses(const Graph *graph, const Directive *directive, const Loop *loop) {
  Location place = graph_block(graph, loop->header)->location;
  if (span_contains(directive->scope, place))
    return !directive->loop.file || !is_own_loop(directive, place);
  for (const InlinedCall *call = loop_facts(graph, loop)->call; call; call = call->caller)
    if (span_contains(directive->scope, call->location))
      return true;
  return false;
}

// The pragmas of one function come from the outside in, since each opens its body.
static const Directive *scope_at(const Graph *graph, Location place, bool is_loop) {
  const Directive *innermost = NULL;
  FOR_EACH_DIRECTIVE (directive, graph->interface->directives, DIRECTIVE_DATAFLOW)
    if (span_contains(directive->scope, place) && !(is_loop && is_own_loop(directive, place)))
      innermost = directive;
  return innermost;
}

static const Directive *scope_of(const Graph *graph, const Loop *loop) {
  const Directive *scope = scope_at(graph, graph_block(graph, loop->header)->location, true);
  for (const InlinedCall *call = loop_facts(graph, loop)->call; call && !scope; call = call->caller)
    scope = scope_at(graph, call->location, false);
  return scope;
}

static bool may_be_glue(const Graph *graph, const Loop *loop) {
  const LoopWishes *wishes = loop_wishes(loop_facts(graph, loop));
  return !wishes->unrolled_by && !directive_is_on(wishes->pipeline) &&
         !directive_is_on(wishes->unroll);
}

// A program that is one nest has its stages, if any, in the first loop that holds several.
static LoopVector stages_within(const Graph *graph, LoopVector nests) {
  LoopVector inner = nests;
  while (inner.count == 1 && may_be_glue(graph, inner.items[0]))
    inner = inner.items[0]->children;
  return inner.count > 1 ? inner : nests;
}

LoopVector find_nest_loops(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  bool *is_glue = NEW_ARRAY(arena, bool, graph->blocks.count);
  FOR_EACH_REVERSE (each, forest->loops) {
    const Loop *loop = *each, *parent = loop->parent;
    const Directive *scope = parent ? scope_of(graph, loop) : NULL;
    if (parent && may_be_glue(graph, parent) &&
        (is_glue[loop->header] || (scope && !dataflow_encloses(graph, scope, parent))))
      is_glue[parent->header] = true;
  }
  LoopVector nests = {0};
  FOR_EACH (each, forest->loops) {
    const Loop *parent = (*each)->parent;
    is_glue[(*each)->header] &= !parent || is_glue[parent->header];
    if (!is_glue[(*each)->header] && (!parent || is_glue[parent->header]))
      PUSH(arena, &nests, *each);
  }
  return stages_within(graph, nests);
}

static BlockId join_returns(Arena *arena, Graph *graph) {
  NodeVector returns = loops_find(arena, graph).incoming[ENTRY_BLOCK];
  Builder builder = {graph, graph_add_block(graph, graph->interface->location),
                     graph->interface->location};
  NodeVector state = copy_parameters(&builder, builder.block, ENTRY_BLOCK);
  uint32_t width = graph->interface->result.width;
  NodeId result = width ? build_parameter(&builder, builder.block, width) : NO_NODE;
  build_return(&builder, build_bit(&builder, true), state, result);
  FOR_EACH (exit, returns) {
    graph_node(graph, *exit)->opcode = OP_JUMP;
    graph_node(graph, *exit)->attribute = builder.block;
  }
  return builder.block;
}

// The landing is told which exit was taken, and goes on to that one's target.
static BlockId add_landing(Graph *graph, const Loop *loop) {
  Location location = graph_block(graph, loop->header)->location;
  Builder builder = {graph, graph_add_block(graph, location), location};
  uint32_t count = loop->exits.count, width = index_width(count);
  NodeId way = build_parameter(&builder, builder.block, width), others = build_bit(&builder, true);
  graph_name_node(graph, way, "way_out");
  for (uint32_t index = 0; index < count; index++) {
    NodeId exit = loop->exits.items[index];
    NodeId is_taken = index + 1 < count ? build_immediate(&builder, OP_EQUAL, way, index) : others;
    others = build_and(&builder, others, build_not(&builder, is_taken));
    build_jump(&builder, graph_node(graph, exit)->attribute, is_taken, exit_arguments(graph, exit));
    NodeId number = build_constant(&builder, width, index);
    retarget_jump(graph, exit, builder.block, (NodeVector){&number, 1, 1});
  }
  return builder.block;
}

static bool call_leads_to(const InlinedCall *outer, const InlinedCall *call) {
  while (call && call != outer)
    call = call->caller;
  return call == outer;
}

static const InlinedCall *own_call(const Outline *outline, const Nest *nest) {
  const InlinedCall *own = NULL;
  for (const InlinedCall *call = loop_facts(outline->graph, nest->loop)->call; call;
       call = call->caller)
    FOR_EACH (other, outline->nests)
      if (other->scope == nest->scope &&
          !call_leads_to(call, loop_facts(outline->graph, other->loop)->call))
        own = call;
  return own;
}

Outline outline_program(Arena *arena, Graph *graph) {
  Outline outline = {.arena = arena, .graph = graph, .last = join_returns(arena, graph)};
  LoopForest before = loops_find(arena, graph);
  LoopVector loops = find_nest_loops(arena, &before);
  uint32_t *landings = NEW_ARRAY(arena, BlockId, graph->blocks.count + loops.count);
  FOR_EACH (loop, loops)
    landings[(*loop)->header] = add_landing(graph, *loop);
  outline.forest = loops_find(arena, graph);
  outline.after = post_dominators_find(arena, graph);
  outline.nest_of = NEW_ARRAY(arena, uint32_t, graph->blocks.count);
  for (BlockId block = 0; block < graph->blocks.count; block++)
    outline.nest_of[block] = NO_NEST;
  FOR_EACH (each, outline.forest.loops) {
    const Loop *loop = *each;
    if (!landings[loop->header])
      continue;
    FOR_EACH (block, loop->blocks)
      outline.nest_of[*block] = outline.nests.count;
    PUSH(arena, &outline.nests, (Nest){loop, landings[loop->header], scope_of(graph, loop), NULL});
  }
  FOR_EACH (nest, outline.nests)
    nest->call = own_call(&outline, nest);
  return outline;
}

BlockId anchor_of(const Outline *outline, NodeId node) {
  BlockId block = graph_node(outline->graph, node)->block;
  uint32_t nest = outline->nest_of[block];
  return nest == NO_NEST ? block : outline->nests.items[nest].landing;
}

// No way from the first may come round to it, or leave its loop, without passing the second.
bool run_by_turns(const Outline *outline, BlockId first, BlockId second) {
  const LoopForest *forest = &outline->forest;
  const Loop *loop = forest->innermost[first];
  if (loop != forest->innermost[second] || !dominates(&forest->dominators, first, second) ||
      !post_dominates(&outline->after, second, first))
    return false;
  if (!loop || first == second)
    return true;
  Map is_seen = {0};
  BlockVector pending = {0};
  PUSH(outline->arena, &pending, first);
  while (pending.count) {
    NodeVector exits = graph_block(outline->graph, POP(&pending))->exits;
    FOR_EACH (exit, exits) {
      BlockId target = graph_node(outline->graph, *exit)->attribute;
      if (target == loop->header || !loop_contains(forest, loop, target))
        return false;
      if (target != second && !(*map_slot(outline->arena, &is_seen, target))++)
        PUSH(outline->arena, &pending, target);
    }
  }
  return true;
}
