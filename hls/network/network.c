#include "network/network.h"

void network_list_arcs(Arena *arena, Network *network) {
  FOR_EACH (actor, network->actors)
    actor->inputs = actor->outputs = (IndexVector){0};
  for (ArcId id = 0; id < network->arcs.count; id++) {
    const Arc *arc = &network->arcs.items[id];
    PUSH(arena, &network->actors.items[arc->source.actor].outputs, id);
    PUSH(arena, &network->actors.items[arc->target.actor].inputs, id);
  }
}
