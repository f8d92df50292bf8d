// A graph of places, each of which joins what comes in and forks it to what goes out. Without a
// buffer, a token stays at its source until the last part that depends on it has taken it, so only
// which parts depend on which matters, and each rule below keeps that.
#include "elastic/junctions.h"

#include "elastic/order.h"
#include "support/disjoint_sets.h"
#include "support/number.h"

#include <string.h>

enum { MOST_ROUNDS = 12, LONGEST_SEARCH = 64 };

// Each pipe has a place of each kind, though most go unused.
typedef enum {
  PLACE_SOURCE, // the output of a part
  PLACE_PIPE,
  PLACE_GATHERER, // joins what a part takes together
  PLACE_TAKER,    // the input of a part
  PLACE_KINDS,
} PlaceKind;

typedef uint32_t PlaceId;

typedef struct {
  PlaceId from, to;
} Edge;

typedef struct {
  Arena *arena, *scratch; // the latter lasts until the neighbours are found again
  const Circuit *circuit;
  const bool *is_part;
  const uint32_t *data;
  uint32_t place_count;
  uint32_t *sets;
  VECTOR(Edge) edges;
  IndexVector *inputs, *outputs; // places, in order
  uint32_t *leaders;
  bool has_changed;
} Reducer;

static PlaceId place_of(PipeId pipe, PlaceKind kind) { return (pipe * PLACE_KINDS) + kind; }

static bool is_inner(PlaceId place) {
  return place % PLACE_KINDS == PLACE_PIPE || place % PLACE_KINDS == PLACE_GATHERER;
}

bool input_is_apart(const Circuit *circuit, const Component *component, uint32_t index) {
  return component->kind == COMPONENT_MERGE || component->kind == COMPONENT_CONTROL_MERGE ||
         (component->kind == COMPONENT_STORE && index == STORED_VALUE &&
          circuit->order->queue_slots[component->node]);
}

PipeId first_joined_input(const Circuit *circuit, const Component *component) {
  for (uint32_t index = 0; index < component->inputs.count; index++)
    if (component->inputs.items[index] != NO_PIPE && !input_is_apart(circuit, component, index))
      return component->inputs.items[index];
  return NO_PIPE;
}

static PipeId entering_pipe(const Circuit *circuit, PipeId pipe) {
  PipeEnd target = circuit_pipe(circuit, pipe)->target;
  const Component *component = circuit_component(circuit, target.component);
  return input_is_apart(circuit, component, target.index) ? pipe
                                                          : first_joined_input(circuit, component);
}

static PipeId leaving_pipe(const Circuit *circuit, PipeId pipe) {
  const Component *component =
      circuit_component(circuit, circuit_pipe(circuit, pipe)->source.component);
  return component->kind == COMPONENT_CONTROL_MERGE ? component->outputs.items[0] : pipe;
}

static void add_edge(Reducer *reducer, PlaceId from, PlaceId to) {
  PUSH(reducer->arena, &reducer->edges, (Edge){from, to});
}

static void add_pipe(Reducer *reducer, PipeId id) {
  const Circuit *circuit = reducer->circuit;
  const Pipe *pipe = circuit_pipe(circuit, id);
  PlaceId place = place_of(id, PLACE_PIPE);
  if (reducer->is_part[pipe->source.component])
    add_edge(reducer, place_of(leaving_pipe(circuit, id), PLACE_SOURCE), place);
  if (reducer->is_part[pipe->target.component]) {
    PipeId first = entering_pipe(circuit, id);
    add_edge(reducer, place, place_of(first, PLACE_GATHERER));
    add_edge(reducer, place_of(first, PLACE_GATHERER), place_of(first, PLACE_TAKER));
    return;
  }
  FOR_EACH (output, circuit_component(circuit, pipe->target.component)->outputs)
    add_edge(reducer, place, place_of(*output, PLACE_PIPE));
}

// Also renames the edges after the sets of their ends, and leaves one of those that are alike.
static void find_neighbours(Reducer *reducer) {
  if (reducer->scratch)
    arena_destroy(reducer->scratch);
  Arena *scratch = reducer->scratch = arena_create();
  IndexVector *sources = NEW_ARRAY(scratch, IndexVector, reducer->place_count);
  reducer->inputs = NEW_ARRAY(scratch, IndexVector, reducer->place_count);
  reducer->outputs = NEW_ARRAY(scratch, IndexVector, reducer->place_count);
  FOR_EACH (edge, reducer->edges)
    PUSH(scratch, &sources[disjoint_find(reducer->sets, edge->to)],
         disjoint_find(reducer->sets, edge->from));
  for (PlaceId to = 0; to < reducer->place_count; to++)
    FOR_EACH (from, sources[to])
      if (*from != to && (!reducer->outputs[*from].count || LAST(reducer->outputs[*from]) != to))
        PUSH(scratch, &reducer->outputs[*from], to);
  reducer->edges.count = 0;
  for (PlaceId from = 0; from < reducer->place_count; from++)
    FOR_EACH (to, reducer->outputs[from]) {
      PUSH(scratch, &reducer->inputs[*to], from);
      add_edge(reducer, from, *to);
    }
}

// Rules

static void unite(Reducer *reducer, PlaceId first, PlaceId second) {
  reducer->has_changed = true;
  disjoint_join(reducer->sets, first, second);
}

static uint64_t hash_list(IndexVector list) {
  uint64_t hash = list.count;
  FOR_EACH (item, list)
    hash = hash_combine(hash, *item);
  return hash;
}

static bool is_same_list(IndexVector left, IndexVector right) {
  return left.count == right.count &&
         !memcmp(left.items, right.items, left.count * sizeof *left.items);
}

// With the inputs of each place, or its outputs. A place with one neighbour on that side becomes
// part of it, and places with the same neighbours become one.
static void unite_by(Reducer *reducer, const IndexVector *neighbours) {
  Map firsts = {0};
  for (PlaceId place = 0; place < reducer->place_count; place++) {
    IndexVector list = neighbours[place];
    if (!is_inner(place) || !list.count)
      continue;
    if (list.count == 1 && is_inner(list.items[0])) {
      unite(reducer, place, list.items[0]);
      continue;
    }
    uint32_t *first = map_slot(reducer->scratch, &firsts, hash_list(list));
    if (!*first)
      *first = place; // an inner place is never zero
    else if (is_same_list(neighbours[*first], list))
      unite(reducer, place, *first);
  }
  find_neighbours(reducer);
}

// Marks some of the places that lead to this one by way of another.
static void mark_far_sources(const Reducer *reducer, PlaceId place, uint32_t *marks) {
  IndexVector pending = {0};
  FOR_EACH (input, reducer->inputs[place])
    PUSH(reducer->scratch, &pending, *input);
  uint32_t effort = LONGEST_SEARCH + pending.count;
  for (uint32_t next = 0; next < pending.count; next++)
    FOR_EACH (source, reducer->inputs[pending.items[next]]) {
      if (!effort--)
        return;
      if (marks[*source] != place + 1)
        PUSH(reducer->scratch, &pending, *source);
      marks[*source] = place + 1;
    }
}

// An edge is needless if it leads to no part, or if a longer way has the same ends.
static void drop_needless_edges(Reducer *reducer) {
  uint32_t *marks = NEW_ARRAY(reducer->scratch, uint32_t, reducer->place_count);
  uint32_t count = reducer->edges.count;
  reducer->edges.count = 0;
  for (PlaceId place = 0; place < reducer->place_count; place++) {
    if (is_inner(place) && !reducer->outputs[place].count)
      continue;
    if (reducer->inputs[place].count > 1)
      mark_far_sources(reducer, place, marks);
    FOR_EACH (input, reducer->inputs[place])
      if (marks[*input] != place + 1)
        add_edge(reducer, *input, place);
  }
  reducer->has_changed |= reducer->edges.count != count;
  find_neighbours(reducer);
}

static PlaceId set_of(const Reducer *reducer, PipeId pipe, PlaceKind kind) {
  return disjoint_find(reducer->sets, place_of(pipe, kind));
}

static void note_list(const Reducer *reducer, IndexVector *traits, IndexVector list) {
  PUSH(reducer->scratch, traits, list.count);
  FOR_EACH (item, list)
    PUSH(reducer->scratch, traits, *item);
}

// All that decides when a steer or a buffer moves. A steer holds nothing, so it may serve several
// places on each side.
static IndexVector find_traits(const Reducer *reducer, const Component *part) {
  IndexVector traits = {0};
  Buffering buffering = part->buffering;
  PUSH(reducer->scratch, &traits, part->kind);
  note_list(reducer, &traits, reducer->inputs[set_of(reducer, part->inputs.items[0], PLACE_TAKER)]);
  if (part->kind == COMPONENT_STEER) {
    PUSH(reducer->scratch, &traits, reducer->data[part->inputs.items[STEER_CONDITION]]);
    return traits;
  }
  uint32_t shape[] = {buffering.slots, buffering.cuts_forward, buffering.cuts_ready,
                      buffering.initial != NO_NODE};
  note_list(reducer, &traits, (IndexVector){shape, COUNT_OF(shape), COUNT_OF(shape)});
  note_list(reducer, &traits,
            reducer->outputs[set_of(reducer, part->outputs.items[0], PLACE_SOURCE)]);
  return traits;
}

static void share_control(Reducer *reducer, ComponentId leader, ComponentId follower) {
  const Component *first = circuit_component(reducer->circuit, leader);
  const Component *second = circuit_component(reducer->circuit, follower);
  disjoint_join(reducer->leaders, leader, follower);
  unite(reducer, place_of(first->inputs.items[0], PLACE_TAKER),
        place_of(second->inputs.items[0], PLACE_TAKER));
  for (uint32_t index = 0; index < first->outputs.count; index++)
    unite(reducer, place_of(first->outputs.items[index], PLACE_SOURCE),
          place_of(second->outputs.items[index], PLACE_SOURCE));
}

static void unite_parts(Reducer *reducer) {
  const Circuit *circuit = reducer->circuit;
  IndexVector *traits = NEW_ARRAY(reducer->scratch, IndexVector, circuit->components.count);
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    const Component *part = circuit_component(circuit, id);
    if ((part->kind == COMPONENT_STEER || part->kind == COMPONENT_BUFFER) &&
        reducer->leaders[id] == id)
      traits[id] = find_traits(reducer, part);
  }
  Map firsts = {0};
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    if (!traits[id].count)
      continue;
    uint32_t *first = map_slot(reducer->scratch, &firsts, hash_list(traits[id]));
    if (!*first)
      *first = id + 1;
    else if (is_same_list(traits[*first - 1], traits[id]))
      share_control(reducer, *first - 1, id);
  }
  find_neighbours(reducer);
}

// The result

// The edges are the first links. Each place has one more, which is used if it belongs to a part.
static LinkId part_link(const Reducer *reducer, PlaceId place) {
  return reducer->edges.count + disjoint_find(reducer->sets, place);
}

static Junction *find_junctions(const Reducer *reducer) {
  Arena *arena = reducer->arena;
  Junction *junctions = NEW_ARRAY(reducer->scratch, Junction, reducer->place_count);
  for (LinkId link = 0; link < reducer->edges.count; link++) {
    PUSH(arena, &junctions[reducer->edges.items[link].from].outputs, link);
    PUSH(arena, &junctions[reducer->edges.items[link].to].inputs, link);
  }
  for (PipeId id = 0; id < reducer->circuit->pipes.count; id++) {
    const Pipe *pipe = circuit_pipe(reducer->circuit, id);
    PlaceId source = place_of(id, PLACE_SOURCE), taker = place_of(id, PLACE_TAKER);
    if (reducer->is_part[pipe->source.component] && leaving_pipe(reducer->circuit, id) == id &&
        reducer->sets[source] == source)
      PUSH(arena, &junctions[source].inputs, part_link(reducer, source));
    if (junctions[taker].inputs.count)
      PUSH(arena, &junctions[taker].outputs, part_link(reducer, taker));
  }
  return junctions;
}

// A place with one input and one output is no junction: its two links are one.
static Junctions gather(const Reducer *reducer) {
  Arena *arena = reducer->arena;
  const Circuit *circuit = reducer->circuit;
  Junctions result = {.link_count = reducer->edges.count + reducer->place_count,
                      .leaving = NEW_ARRAY(arena, LinkId, circuit->pipes.count),
                      .entering = NEW_ARRAY(arena, LinkId, circuit->pipes.count),
                      .leaders = reducer->leaders};
  uint32_t *links = disjoint_sets(reducer->scratch, result.link_count);
  Junction *junctions = find_junctions(reducer);
  for (PlaceId place = 0; place < reducer->place_count; place++) {
    Junction junction = {junctions[place].inputs, junctions[place].outputs, place / PLACE_KINDS};
    if (junction.inputs.count == 1 && junction.outputs.count == 1)
      disjoint_join(links, junction.inputs.items[0], junction.outputs.items[0]);
    else if (junction.inputs.count)
      PUSH(arena, &result.junctions, junction);
  }
  FOR_EACH (junction, result.junctions) {
    FOR_EACH (link, junction->inputs)
      *link = disjoint_find(links, *link);
    FOR_EACH (link, junction->outputs)
      *link = disjoint_find(links, *link);
  }
  for (PipeId id = 0; id < circuit->pipes.count; id++) {
    PlaceId source = place_of(leaving_pipe(circuit, id), PLACE_SOURCE);
    PlaceId taker = place_of(entering_pipe(circuit, id), PLACE_TAKER);
    result.leaving[id] = disjoint_find(links, part_link(reducer, source));
    result.entering[id] = disjoint_find(links, part_link(reducer, taker));
  }
  for (ComponentId id = 0; id < circuit->components.count; id++)
    result.leaders[id] = disjoint_find(result.leaders, id);
  return result;
}

Junctions junctions_find(Arena *arena, const Circuit *circuit, const bool *is_part,
                         const uint32_t *data) {
  uint32_t place_count = circuit->pipes.count * PLACE_KINDS;
  Reducer reducer = {.arena = arena,
                     .circuit = circuit,
                     .is_part = is_part,
                     .data = data,
                     .place_count = place_count,
                     .sets = disjoint_sets(arena, place_count),
                     .leaders = disjoint_sets(arena, circuit->components.count),
                     .has_changed = true};
  for (PipeId id = 0; id < circuit->pipes.count; id++)
    add_pipe(&reducer, id);
  find_neighbours(&reducer);
  for (uint32_t round = 0; reducer.has_changed && round < MOST_ROUNDS; round++) {
    reducer.has_changed = false;
    unite_by(&reducer, reducer.inputs);
    unite_by(&reducer, reducer.outputs);
    drop_needless_edges(&reducer);
    unite_parts(&reducer);
  }
  Junctions result = gather(&reducer);
  arena_destroy(reducer.scratch);
  return result;
}
