#include "network/network.h"

#include "support/text.h"

void network_list_arcs(Arena *arena, Network *network) {
  FOR_EACH (actor, network->actors)
    actor->inputs = actor->outputs = (IndexVector){0};
  for (ArcId id = 0; id < network->arcs.count; id++) {
    const Arc *arc = &network->arcs.items[id];
    PUSH(arena, &network->actors.items[arc->source.actor].outputs, id);
    PUSH(arena, &network->actors.items[arc->target.actor].inputs, id);
  }
}

const char *arc_name(Arena *arena, const Network *network, const Arc *arc) {
  return text_format(arena, "%s_to_%s", network->actors.items[arc->source.actor].name,
                     network->actors.items[arc->target.actor].name);
}

ActorId arc_stream_node(const Network *network, const Arc *arc) {
  return network->actors.items[arc->source.actor].kind == ACTOR_INPUT ? arc->source.actor
                                                                      : arc->target.actor;
}

bool arc_is_stream(const Network *network, const Arc *arc) {
  const Actor *node = &network->actors.items[arc_stream_node(network, arc)];
  return actor_is_boundary(node) && !arc->initial_tokens && node->outputs.count <= 1;
}

bool actor_is_bare_stream(const Network *network, ActorId id) {
  const Actor *actor = &network->actors.items[id];
  if (!actor_is_boundary(actor))
    return false;
  const Arc *arc =
      &network->arcs.items[(actor->kind == ACTOR_INPUT ? actor->outputs : actor->inputs).items[0]];
  return arc_is_stream(network, arc) && arc_stream_node(network, arc) == id;
}
