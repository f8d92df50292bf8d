// Tells the dynamic actors from the others, and opens each network that contains itself once. Its
// input and output nodes stay as entries and exits, so that a recursion is a construct with a
// border like any other.
#include "dynamic/roles.h"

#include "support/text.h"

#include <string.h>
#include <strings.h>

enum { MOST_ACTORS = 100000 };

const char *role_name(Role role) {
  return (const char *[]){
      [ROLE_PLAIN] = "actor",
      [ROLE_CASE] = "Case",
      [ROLE_END_CASE] = "EndCase",
      [ROLE_REPEATER] = "Repeater",
      [ROLE_DOWN_COUNTER] = "DownCounter",
      [ROLE_LAST_OF_N] = "LastOfN",
      [ROLE_SUM_OF_N] = "SumOfN",
      [ROLE_UP_SAMPLER] = "up-sampler",
      [ROLE_DOWN_SAMPLER] = "down-sampler",
      [ROLE_ENTRY] = "input",
      [ROLE_EXIT] = "output",
      [ROLE_SELF] = "subnetwork",
      [ROLE_WIRE] = "port",
  }[role];
}

static Role sampler_role(const Actor *actor, DotAttribute sample) {
  if (!actor->function)
    fail_at(dot_attribute_location(sample), "'%s' has 'sample' but no function", actor->name);
  if (!strcasecmp(sample.text, "up"))
    return ROLE_UP_SAMPLER;
  if (!strcasecmp(sample.text, "down"))
    return ROLE_DOWN_SAMPLER;
  fail_at(dot_attribute_location(sample), "'sample' is up or down, not '%s'", sample.text);
}

Role written_role(const Actor *actor) {
  if (actor->kind != ACTOR_PLAIN)
    return actor->kind == ACTOR_SUBNETWORK ? ROLE_SELF : ROLE_PLAIN;
  DotAttribute sample = dot_attribute(actor->attributes, "sample");
  if (sample.text)
    return sampler_role(actor, sample);
  const char *label = dot_attribute(actor->attributes, "label").text;
  for (Role role = ROLE_CASE; role <= ROLE_SUM_OF_N; role++)
    if (actor->function ? !strcmp(actor->function, role_name(role))
                        : label && !strcasecmp(label, role_name(role)))
      return role;
  return ROLE_PLAIN;
}

typedef struct Opening {
  const Network *network;
  const Actor *instance; // NULL for the top
  ActorId first;         // the copies of its own actors follow one another from here
  bool recurs;
  struct Opening *outer;
} Opening;

static Opening *find_opening(Opening *opening, const Network *network) {
  while (opening && opening->network != network)
    opening = opening->outer;
  return opening;
}

static ActorId add_actor(Arena *arena, Cast *cast, Actor actor, Casting part) {
  if (cast->parts.count >= MOST_ACTORS)
    fail_at(actor.location, "the network has more than %d actors", MOST_ACTORS);
  actor.inputs = actor.outputs = (IndexVector){0};
  PUSH(arena, &cast->network->actors, actor);
  PUSH(arena, &cast->parts, part);
  return cast->parts.count - 1;
}

// A subnetwork that is opened leaves no actor of its own, and nothing is copied for it here.
static ActorId copy_actor(Arena *arena, Cast *cast, Opening *opening, Actor actor) {
  Casting part = {written_role(&actor), NO_ACTOR, actor_is_boundary(&actor) ? actor.name : NULL};
  if (part.role == ROLE_SELF) {
    Opening *same = find_opening(opening, actor.body);
    if (!same)
      return NO_ACTOR;
    same->recurs = true;
    part.scope = same->first;
    actor.kind = ACTOR_PLAIN;
  }
  if (part.role != ROLE_PLAIN && !role_is_sampler(part.role))
    actor.function = NULL;
  if (opening->instance)
    actor.name = text_format(arena, "%s.%s", opening->instance->name, actor.name);
  return add_actor(arena, cast, actor, part);
}

static ActorId find_port(const Cast *cast, ActorId first, const char *name) {
  for (ActorId actor = first; actor < cast->parts.count; actor++)
    if (cast->parts.items[actor].port && !strcmp(cast->parts.items[actor].port, name))
      return actor;
  fail_internal("a subnetwork lacks the port %s", name);
}

// A top that contains itself still needs its streams.
static void add_stream(Arena *arena, Cast *cast, ActorId port) {
  Actor node = *cast_actor(cast, port);
  ArcEnd inner = {.actor = port, .rate = 1}, outer = inner;
  outer.actor = add_actor(arena, cast, node, (Casting){.scope = NO_ACTOR});
  bool is_input = node.kind == ACTOR_INPUT;
  PUSH(arena, &cast->network->arcs,
       (Arc){.source = is_input ? outer : inner,
             .target = is_input ? inner : outer,
             .location = node.location});
}

static void close_port(Arena *arena, Cast *cast, const Opening *opening, ActorId port) {
  if (!opening->instance)
    add_stream(arena, cast, port);
  Actor *actor = cast_actor(cast, port);
  Role role = actor->kind == ACTOR_INPUT ? ROLE_ENTRY : ROLE_EXIT;
  cast->parts.items[port].role = opening->recurs ? role : ROLE_WIRE;
  cast->parts.items[port].scope = opening->first;
  actor->kind = ACTOR_PLAIN;
  if (opening->instance && opening->recurs)
    actor->attributes = opening->instance->attributes;
}

static void open_network(Arena *arena, Cast *cast, Opening *opening) {
  const Network *network = opening->network;
  uint32_t count = network->actors.count;
  ActorId *copies = NEW_ARRAY(arena, ActorId, count), *firsts = NEW_ARRAY(arena, ActorId, count);
  opening->first = cast->parts.count;
  for (ActorId actor = 0; actor < count; actor++)
    copies[actor] = copy_actor(arena, cast, opening, network->actors.items[actor]);
  for (ActorId actor = 0; actor < count; actor++) {
    if (copies[actor] != NO_ACTOR)
      continue;
    Actor instance = network->actors.items[actor];
    if (opening->instance)
      instance.name = text_format(arena, "%s.%s", opening->instance->name, instance.name);
    Opening inner = {.network = instance.body, .instance = &instance, .outer = opening};
    open_network(arena, cast, &inner);
    firsts[actor] = inner.first;
  }
  FOR_EACH (written, network->arcs) {
    Arc arc = *written;
    ArcEnd *ends[] = {&arc.source, &arc.target};
    for (size_t index = 0; index < COUNT_OF(ends); index++) {
      ArcEnd *end = ends[index];
      end->actor = copies[end->actor] != NO_ACTOR ? copies[end->actor]
                                                  : find_port(cast, firsts[end->actor], end->port);
    }
    PUSH(arena, &cast->network->arcs, arc);
  }
  for (ActorId actor = 0; actor < count && (opening->instance || opening->recurs); actor++)
    if (actor_is_boundary(&network->actors.items[actor]))
      close_port(arena, cast, opening, copies[actor]);
}

Cast cast_actors(Arena *arena, const Network *network) {
  Cast cast = {.network = NEW(arena, Network)};
  *cast.network = (Network){.name = network->name, .location = network->location};
  open_network(arena, &cast, &(Opening){.network = network});
  network_list_arcs(arena, cast.network);
  return cast;
}

bool arc_is_control(const Cast *cast, const Arc *arc) {
  Role role = role_of(cast, arc->target.actor);
  return role == ROLE_DOWN_COUNTER || (role >= ROLE_CASE && role <= ROLE_DOWN_SAMPLER &&
                                       arc->target.port && !strcmp(arc->target.port, "control"));
}

void refuse_missing_control(const Cast *cast, ActorId actor) {
  const char *name = cast_actor(cast, actor)->name;
  fail_at(cast_actor(cast, actor)->location, "the %s '%s' lacks an arc to %s:control",
          role_name(role_of(cast, actor)), name, name);
}

ActorId self_port(const Cast *cast, ArcEnd end) {
  return find_port(cast, cast->parts.items[end.actor].scope, end.port);
}
