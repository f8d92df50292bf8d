// Copies each subnetwork's actors in, with its input and output nodes as mere wires, and then
// follows each arc back through the wires to the actor where its tokens are made.
#include "network/subnetworks.h"

#include "support/map.h"
#include "support/text.h"

enum { MOST_NODES = 200000, MOST_WIRES_FOLLOWED = 4000000 };

typedef struct {
  Arena *arena;
  Map opened_numbers; // from a network's address to its place among `opened`, plus one
  VECTOR(Network *) opened;
  Map recursions; // from a network's address: 1 if it does not contain itself, 2 if it does
  uint64_t node_count, wires_followed;
} Opener;

static uint64_t network_key(const Network *network) { return (uintptr_t)network; }

static bool contains(Arena *arena, const Network *outer, const Network *wanted, Map *seen) {
  FOR_EACH (actor, outer->actors)
    if (actor->body && !(*map_slot(arena, seen, network_key(actor->body)))++ &&
        (actor->body == wanted || contains(arena, actor->body, wanted, seen)))
      return true;
  return false;
}

static bool is_recursive(Opener *opener, const Network *network) {
  uint32_t *known = map_slot(opener->arena, &opener->recursions, network_key(network));
  if (!*known)
    *known = 1 + contains(opener->arena, network, network, &(Map){0});
  return *known == 2;
}

static Network *open_network(Opener *opener, const Network *network);

static IndexVector copy_network(Opener *opener, Network *wired, const Network *network,
                                const char *prefix);

// The copies that the actor's arcs lead to: one for each port of a subnetwork, or else its own.
static IndexVector copy_actor(Opener *opener, Network *wired, Actor actor, const char *prefix) {
  Arena *arena = opener->arena;
  if (++opener->node_count > MOST_NODES)
    fail_at(actor.location,
            "with its subnetworks, the network has more than %d nodes, the most that weft reads",
            MOST_NODES);
  actor.name = text_format(arena, "%s%s", prefix, actor.name);
  if (actor.body && !is_recursive(opener, actor.body))
    return copy_network(opener, wired, actor.body, text_format(arena, "%s.", actor.name));
  if (actor.body)
    actor.body = open_network(opener, actor.body);
  if (*prefix && actor_is_boundary(&actor))
    actor.kind = ACTOR_SUBNETWORK; // without a body, which marks a wire
  IndexVector own = {0};
  PUSH(arena, &own, wired->actors.count);
  PUSH(arena, &wired->actors, actor);
  return own;
}

static ActorId copied_end(const IndexVector *copies, ArcEnd end) {
  IndexVector choices = copies[end.actor];
  return choices.items[choices.count > 1 ? end.port_index : 0];
}

// Returns the copies of its input and output nodes.
static IndexVector copy_network(Opener *opener, Network *wired, const Network *network,
                                const char *prefix) {
  IndexVector *copies = NEW_ARRAY(opener->arena, IndexVector, network->actors.count),
              boundary = {0};
  for (ActorId id = 0; id < network->actors.count; id++) {
    copies[id] = copy_actor(opener, wired, network->actors.items[id], prefix);
    if (actor_is_boundary(&network->actors.items[id]))
      PUSH(opener->arena, &boundary, copies[id].items[0]);
  }
  FOR_EACH (arc, network->arcs) {
    if (wired->arcs.count == 4 * MOST_NODES)
      fail_at(arc->location,
              "with its subnetworks, the network has more than %d arcs, the most that weft reads",
              4 * MOST_NODES);
    PUSH(opener->arena, &wired->arcs, *arc);
    LAST(wired->arcs).source.actor = copied_end(copies, arc->source);
    LAST(wired->arcs).target.actor = copied_end(copies, arc->target);
  }
  return boundary;
}

static bool is_wire(const Actor *actor) { return actor->kind == ACTOR_SUBNETWORK && !actor->body; }

// A rate may be stated on either side of a subnetwork's port.
static void inherit_rate(ArcEnd *end, ArcEnd other) {
  if (!end->is_rate_given && other.is_rate_given) {
    end->rate = other.rate;
    end->is_rate_given = true;
  }
}

static Arc through_wires(Opener *opener, const Network *wired, Arc arc) {
  arc.initial_runs.capacity = arc.initial_runs.count; // other copies of the arc share them
  for (uint32_t steps = 0; is_wire(&wired->actors.items[arc.source.actor]); steps++) {
    if (steps == wired->actors.count)
      fail_at(arc.location, "this arc comes from a loop of subnetworks' ports with no actor on "
                            "it\nput an actor on the loop");
    if (++opener->wires_followed > MOST_WIRES_FOLLOWED)
      fail_at(arc.location,
              "the arcs pass more than %d ports of subnetworks, the most that weft reads",
              MOST_WIRES_FOLLOWED);
    const Arc *before = &wired->arcs.items[wired->actors.items[arc.source.actor].inputs.items[0]];
    ArcEnd passed = arc.source;
    arc.source = before->source;
    inherit_rate(&arc.source, passed);
    inherit_rate(&arc.target, before->target);
    arc.initial_tokens += before->initial_tokens;
    FOR_EACH (run, before->initial_runs)
      PUSH(opener->arena, &arc.initial_runs, *run);
  }
  return arc;
}

static Network *open_network(Opener *opener, const Network *network) {
  Arena *arena = opener->arena;
  uint32_t *number = map_slot(arena, &opener->opened_numbers, network_key(network));
  if (*number)
    return opener->opened.items[*number - 1];
  Network *opened = NEW(arena, Network), wired = {0};
  *opened = (Network){.name = network->name, .location = network->location};
  PUSH(arena, &opener->opened, opened);
  *number = opener->opened.count;

  copy_network(opener, &wired, network, "");
  network_list_arcs(arena, &wired);
  ActorId *renamed = NEW_ARRAY(arena, ActorId, wired.actors.count);
  for (ActorId id = 0; id < wired.actors.count; id++)
    if (!is_wire(&wired.actors.items[id])) {
      renamed[id] = opened->actors.count;
      PUSH(arena, &opened->actors, wired.actors.items[id]);
    }
  FOR_EACH (arc, wired.arcs)
    if (!is_wire(&wired.actors.items[arc->target.actor])) {
      Arc whole = through_wires(opener, &wired, *arc);
      whole.source.actor = renamed[whole.source.actor];
      whole.target.actor = renamed[whole.target.actor];
      PUSH(arena, &opened->arcs, whole);
    }
  network_list_arcs(arena, opened);
  return opened;
}

Network *open_subnetworks(Arena *arena, Network *network) {
  return open_network(&(Opener){.arena = arena}, network);
}
