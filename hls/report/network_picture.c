// A network as a diagram: each arc with its rates and initial tokens.
#include "report/network.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static const char *arc_label(Arena *arena, const Arc *arc) {
  const char *rates =
      text_format(arena, "%" PRIu64 ":%" PRIu64, arc->source.rate, arc->target.rate);
  return arc->initial_tokens
             ? text_format(arena, "%s\n%" PRIu64 " initial", rates, arc->initial_tokens)
             : rates;
}

Picture network_picture(Arena *arena, const Network *network) {
  Picture picture = {.arena = arena};
  FOR_EACH (actor, network->actors) {
    PictureNode node = {actor->name, SHAPE_VALUE, .location = actor->location};
    if (actor->kind == ACTOR_INPUT || actor->kind == ACTOR_OUTPUT)
      node.shape = actor->kind == ACTOR_INPUT ? SHAPE_INPUT : SHAPE_OUTPUT;
    if (actor->function && strcmp(actor->function, actor->name) != 0)
      node.detail = actor->function;
    picture_add_node(&picture, node);
  }
  FOR_EACH (arc, network->arcs)
    picture_add_edge(&picture, (PictureEdge){arc->source.actor + 1, arc->target.actor + 1,
                                             .label = arc_label(arena, arc)});
  return picture;
}
