// The built-in actors take any type. All arcs that carry the data of one of them meet in a
// junction, and the arcs that junctions join have one type, which some actor with C must fix.
#include "dynamic/tokens.h"

#include "network/actor_code.h"
#include "network/ports.h"
#include "support/disjoint_sets.h"
#include "support/text.h"

#include <string.h>

enum { COUNT_WIDTH = 32, WIDEST_COUNT = 64 };

static bool is_whole_number(TokenType type) {
  return type.words == 1 && !type.word.is_float && !type.word.members.count &&
         type.word.width <= WIDEST_COUNT;
}

// Returns whether the function asks for the count.
static bool adapt_sampler_ports(Actor *actor) {
  bool has_control = false;
  uint32_t kept = 0;
  FOR_EACH (port, actor->ports) {
    bool is_control = !strcmp(port->name, "control"), is_index = !strcmp(port->name, "index");
    if ((is_control || is_index) &&
        (port->is_output || port->rate > 1 || !is_whole_number(port->type)))
      fail_at(port->location, "the parameter '%s' of a sampler must be a whole number", port->name);
    has_control |= is_control;
    if (!is_index)
      actor->ports.items[kept++] = *port;
  }
  actor->ports.count = kept;
  return has_control;
}

// A control arc that the function does not ask for is kept from being matched to a port. It is
// back among the inputs once the tokens are settled.
static void adapt_sampler(const Cast *cast, ActorId id) {
  Actor *actor = cast_actor(cast, id);
  bool takes_control = adapt_sampler_ports(actor), is_steered = false;
  uint32_t kept = 0;
  FOR_EACH (input, actor->inputs) {
    Arc *arc = cast_arc(cast, *input);
    is_steered |= arc_is_control(cast, arc);
    arc->target.port_index = UINT32_MAX;
    if (takes_control || !arc_is_control(cast, arc))
      actor->inputs.items[kept++] = *input;
  }
  actor->inputs.count = kept;
  if (!is_steered)
    refuse_missing_control(cast, id);
}

static void refuse_unknown(Arena *arena, const Actor *actor) {
  StringVector names = {0};
  for (Role role = ROLE_CASE; role <= ROLE_SUM_OF_N; role++)
    PUSH(arena, &names, role_name(role));
  fail_at(actor->location, "'%s' has no function\nname one, or a built-in actor: %s", actor->name,
          text_join(arena, names, ", "));
}

static void bind_actor(Arena *arena, CSession *session, const Cast *cast, ActorId id) {
  Actor *actor = cast_actor(cast, id);
  if (!actor->function) {
    if (role_of(cast, id) == ROLE_PLAIN && !actor_is_boundary(actor))
      refuse_unknown(arena, actor);
    return;
  }
  declare_ports(arena, session, actor);
  if (role_is_sampler(role_of(cast, id)))
    adapt_sampler(cast, id);
  match_ports(arena, cast->network, actor);
  type_arcs(cast->network, actor);
}

// NO_ACTOR where the end has a type of its own, or needs none.
static ActorId junction_at(const Cast *cast, const Arc *arc, const ArcEnd *end) {
  if (cast_actor(cast, end->actor)->function || (end == &arc->target && arc_is_control(cast, arc)))
    return NO_ACTOR;
  return role_of(cast, end->actor) == ROLE_SELF ? self_port(cast, *end) : end->actor;
}

// A rate that one arc states at a built-in actor holds for all its data.
static void spread_rates(Arena *arena, const Cast *cast) {
  uint64_t *rates = NEW_ARRAY(arena, uint64_t, cast->parts.count);
  for (int pass = 0; pass < 2; pass++)
    FOR_EACH (arc, cast->network->arcs)
      for (int side = 0; side < 2; side++) {
        ArcEnd *end = side ? &arc->target : &arc->source;
        const Actor *actor = cast_actor(cast, end->actor);
        ActorId junction = junction_at(cast, arc, end);
        bool is_single =
            (side && arc_is_control(cast, arc)) || role_of(cast, end->actor) == ROLE_DOWN_COUNTER;
        if (is_single && end->rate != 1)
          fail_at(arc->location, "this port of '%s' moves one token a firing", actor->name);
        if (junction == NO_ACTOR || actor_is_boundary(actor))
          continue;
        if (end->is_rate_given && rates[junction] && rates[junction] != end->rate)
          fail_at(arc->location, "'%s' must give as many tokens as it takes", actor->name);
        if (end->is_rate_given)
          rates[junction] = end->rate;
        end->rate = rates[junction] ? rates[junction] : 1;
      }
}

static uint32_t *join_arcs(Arena *arena, const Cast *cast) {
  uint32_t *classes = disjoint_sets(arena, cast->network->arcs.count);
  uint32_t *first_arcs = NEW_ARRAY(arena, uint32_t, cast->parts.count); // plus one
  for (ArcId id = 0; id < cast->network->arcs.count; id++) {
    const Arc *arc = cast_arc(cast, id);
    ActorId junctions[] = {junction_at(cast, arc, &arc->source),
                           junction_at(cast, arc, &arc->target)};
    for (size_t side = 0; side < COUNT_OF(junctions); side++) {
      if (junctions[side] == NO_ACTOR)
        continue;
      if (!first_arcs[junctions[side]])
        first_arcs[junctions[side]] = id + 1;
      disjoint_join(classes, id, first_arcs[junctions[side]] - 1);
    }
  }
  return classes;
}

static bool carries_counts(const Cast *cast, const Arc *arc) {
  return arc_is_control(cast, arc) || role_of(cast, arc->source.actor) == ROLE_DOWN_COUNTER;
}

static void spread_types(Arena *arena, const Cast *cast) {
  uint32_t count = cast->network->arcs.count, *classes = join_arcs(arena, cast);
  const Arc **typed = NEW_ARRAY(arena, const Arc *, count);
  for (ArcId id = 0; id < count; id++) {
    const Arc *arc = cast_arc(cast, id), **first = &typed[disjoint_find(classes, id)];
    if (!arc->type.word.width)
      continue;
    if (*first && strcmp((*first)->type.identity, arc->type.identity) != 0)
      fail_at(arc->location, "this arc carries %s, but the same tokens are %s from '%s' to '%s'",
              arc->type.spelling, (*first)->type.spelling,
              cast_actor(cast, (*first)->source.actor)->name,
              cast_actor(cast, (*first)->target.actor)->name);
    *first = arc;
  }
  for (ArcId id = 0; id < count; id++)
    if (!typed[disjoint_find(classes, id)] && carries_counts(cast, cast_arc(cast, id))) {
      cast_arc(cast, id)->type = plain_token(arena, COUNT_WIDTH, true);
      typed[disjoint_find(classes, id)] = cast_arc(cast, id);
    }
  for (ArcId id = 0; id < count; id++)
    if (typed[disjoint_find(classes, id)])
      cast_arc(cast, id)->type = typed[disjoint_find(classes, id)]->type;
}

static void check_type(const Cast *cast, const Arc *arc) {
  if (carries_counts(cast, arc) && !is_whole_number(arc->type))
    fail_at(arc->location, "this arc steers or counts, so it must carry a whole number, not %s",
            arc->type.spelling);
  if (role_of(cast, arc->source.actor) == ROLE_SUM_OF_N && arc->type.word.members.count)
    fail_at(arc->location, "SumOfN adds numbers or matrices of them, not %s\nwrite a down-sampler",
            arc->type.spelling);
}

void type_tokens(Arena *arena, CSession *session, const Cast *cast) {
  for (ActorId actor = 0; actor < cast->parts.count; actor++)
    bind_actor(arena, session, cast, actor);
  spread_rates(arena, cast);
  spread_types(arena, cast);
  settle_tokens(arena, cast->network);
  FOR_EACH (arc, cast->network->arcs)
    check_type(cast, arc);
}

const ActorPort *parameter_port(const Actor *actor, const Parameter *parameter) {
  FOR_EACH (port, actor->ports)
    if (!strcmp(port->name, parameter->name))
      return port;
  return NULL;
}
