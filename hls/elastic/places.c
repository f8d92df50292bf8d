#include "elastic/places.h"

#include "analysis/post_dominators.h"
#include "ir/builder.h"
#include "support/number.h"

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  Graph *skeleton; // a block for each place, so that dominators can be found
  VECTOR(Place) places;
} Outline;

static PlaceId add_place(Outline *outline, BlockId block) {
  PUSH(outline->arena, &outline->places, (Place){.block = block, .decider = NO_PLACE});
  if (outline->places.count > 1)
    graph_add_block(outline->skeleton, NOWHERE);
  return outline->places.count - 1;
}

static void add_edge(Outline *outline, PlaceId from, PlaceId to) {
  Builder builder = {outline->skeleton, from, NOWHERE};
  build_jump(&builder, to, build_bit(&builder, true), (NodeVector){0});
}

static PlaceId add_successor(Outline *outline, PlaceId from) {
  PlaceId next = add_place(outline, outline->places.items[from].block);
  add_edge(outline, from, next);
  return next;
}

static void take_exit(Outline *outline, PlaceId place, NodeId exit) {
  const Graph *graph = outline->forest->graph;
  const Node *node = graph_node(graph, exit);
  outline->places.items[place].exit = exit;
  add_edge(outline, place, node->opcode == OP_RETURN ? graph->blocks.count : node->attribute);
}

// An exit that alone stays in the block's loop, or alone leaves it, is tested first: its predicate
// then says whether the loop goes on.
static NodeVector order_exits(const Outline *outline, BlockId block) {
  const LoopForest *forest = outline->forest;
  const Loop *loop = forest->innermost[block];
  NodeVector exits = graph_block(forest->graph, block)->exits, staying = {0}, leaving = {0};
  FOR_EACH (exit, exits) {
    const Node *node = graph_node(forest->graph, *exit);
    bool stays = loop && node->opcode == OP_JUMP && loop_contains(forest, loop, node->attribute);
    PUSH(outline->arena, stays ? &staying : &leaving, *exit);
  }
  NodeVector first = staying.count == 1 ? staying : leaving;
  NodeVector rest = staying.count == 1 ? leaving : staying;
  FOR_EACH (exit, rest)
    PUSH(outline->arena, &first, *exit);
  return first;
}

static void add_branches(Outline *outline, BlockId block) {
  const Graph *graph = outline->forest->graph;
  NodeVector exits = order_exits(outline, block);
  if (!exits.count)
    return;
  PlaceId place = exits.count == 1 ? add_successor(outline, block) : block;
  for (uint32_t index = 0; index + 1 < exits.count; index++) {
    NodeId condition = node_operand(graph, exits.items[index], PREDICATE);
    bool is_inverted = node_opcode(graph, condition) == OP_NOT;
    PlaceId taken = add_successor(outline, place), other = add_successor(outline, place);
    Place *branch = &outline->places.items[place];
    branch->condition = is_inverted ? node_operand(graph, condition, 0) : condition;
    branch->ways[!is_inverted] = taken;
    branch->ways[is_inverted] = other;
    take_exit(outline, taken, exits.items[index]);
    place = other;
  }
  take_exit(outline, place, LAST(exits));
}

// Whether the call may end here, as far as the places after it can tell.
static bool is_last(const Places *places, const Graph *graph, const PostDominators *after,
                    PlaceId id) {
  const Place *place = &places->items[id];
  if (id == places->end || !graph_block(graph, place->block)->exits.count)
    return true;
  return place->exit && !block_can_return(after, place->block) &&
         place_retreats(places, id, graph_node(graph, place->exit)->attribute);
}

// Two places are peers if every cycle passes both or neither, with calls as cycles too. Each edge
// outside a spanning tree gets a random mark, which is added modulo two all round its cycle, so
// peers are the places with equal sums.
static uint64_t *mark_cycles(Arena *arena, const Places *places, const Graph *graph,
                             uint32_t count) {
  PostDominators after = post_dominators_find(arena, graph);
  uint64_t *sums = NEW_ARRAY(arena, uint64_t, count), seed = 0;
  uint64_t *from_aside = NEW_ARRAY(arena, uint64_t, count);
  FOR_EACH (place, places->dominators.order) {
    IndexVector sources = places->dominators.predecessors[*place];
    for (uint32_t index = 1; index < sources.count; index++) {
      uint64_t mark = random_next(&seed);
      sums[sources.items[index]] ^= mark;
      from_aside[*place] ^= mark;
    }
    if (is_last(places, graph, &after, *place))
      sums[*place] ^= random_next(&seed);
  }
  FOR_EACH_REVERSE (place, places->dominators.order)
    if (*place != ENTRY_BLOCK)
      sums[places->dominators.predecessors[*place].items[0]] ^= sums[*place] ^ from_aside[*place];
  return sums;
}

static void find_peers(Arena *arena, Places *places, const Graph *graph, uint32_t count) {
  const uint64_t *sums = mark_cycles(arena, places, graph, count);
  IndexVector *groups = NEW_ARRAY(arena, IndexVector, count + 1);
  Map group_of = {0};
  FOR_EACH (id, places->dominators.order) {
    uint32_t *group = map_slot(arena, &group_of, sums[*id]);
    *group = *group ? *group : *id + 1;
    places->items[*id].peers = &groups[*group];
    places->items[*id].rank = groups[*group].count;
    places->items[*id].sources = places->dominators.predecessors[*id];
    PUSH(arena, &groups[*group], *id);
  }
}

// A meeting of two ways has a decider if that is its peer, and one way of the decider leads to the
// later source. What is left of both their runs then goes by the other way and the other source.
static void find_decider(Arena *arena, Places *places, PlaceId id) {
  Place *meeting = &places->items[id];
  if (meeting->sources.count != 2)
    return;
  PlaceId earlier = meeting->sources.items[0], later = meeting->sources.items[1];
  PlaceId way = places->items[later].peers->items[0];
  if (places->dominators.predecessors[way].count != 1)
    return;
  PlaceId decider = places->dominators.predecessors[way].items[0];
  const Place *branch = &places->items[decider];
  if (!branch->condition || branch->peers != meeting->peers ||
      (branch->rank >= meeting->rank) != place_retreats(places, later, id))
    return;
  meeting->decider = decider;
  meeting->sources = (IndexVector){0};
  for (uint32_t value = 0; value < 2; value++)
    PUSH(arena, &meeting->sources, branch->ways[value] == way ? later : earlier);
}

Places places_find(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  Outline outline = {arena, forest, graph_create_in(arena, NULL, false), {0}};
  for (BlockId block = 0; block < graph->blocks.count; block++)
    add_place(&outline, block);
  PlaceId end = add_place(&outline, ENTRY_BLOCK);
  FOR_EACH (block, forest->dominators.order)
    add_branches(&outline, *block);
  Places places = {outline.places.items, end, dominators_find(arena, outline.skeleton)};
  find_peers(arena, &places, graph, outline.places.count);
  FOR_EACH (place, places.dominators.order)
    find_decider(arena, &places, *place);
  return places;
}
