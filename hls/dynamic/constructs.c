// Recognises constructs from the topology. An actor of a border has an outer side and inner ones;
// any other actor is one side. Arcs join sides into islands, and all tokens of an island flow at
// one pace. The actors whose inner sides share an island are one construct, and the island is part
// of its body.
#include "dynamic/constructs.h"

#include "dynamic/construct_checks.h"
#include "dynamic/laws.h"
#include "dynamic/sides.h"
#include "support/disjoint_sets.h"
#include "support/map.h"
#include "support/text.h"

typedef struct {
  ActorId actor; // the first that was seen with it
  uint32_t side;
} Shore;

typedef struct {
  Arena *arena;
  const Cast *cast;
  Sides sides;
  Map shore_numbers; // plus one
  VECTOR(Shore) shores;
  uint32_t *source_shores, *target_shores; // by arc
  uint32_t *islands;                       // disjoint sets of shores
  uint32_t *claims;                        // by island: an inner shore on it, plus one
  uint32_t *groups;                        // disjoint sets of actors
  Structure structure;
} Finder;

const char *construct_kind_name(ConstructKind kind) {
  return (const char *[]){"case", "for", "do-while", "recursion"}[kind];
}

static const char *name_of(const Finder *finder, ActorId actor) {
  return cast_actor(finder->cast, actor)->name;
}

static uint32_t shore_of(Finder *finder, ActorId actor, uint32_t side) {
  bool is_border = role_is_of_border(role_of(finder->cast, actor));
  ActorId leader = is_border ? finder->sides.borders[actor].leader : actor;
  uint32_t *number = map_slot(finder->arena, &finder->shore_numbers, pair_key(leader, side));
  if (!*number) {
    PUSH(finder->arena, &finder->shores, (Shore){actor, side});
    *number = finder->shores.count;
  }
  return *number - 1;
}

static void find_islands(Finder *finder) {
  uint32_t arcs = finder->cast->network->arcs.count;
  finder->source_shores = NEW_ARRAY(finder->arena, uint32_t, arcs);
  finder->target_shores = NEW_ARRAY(finder->arena, uint32_t, arcs);
  for (ActorId actor = 0; actor < finder->cast->parts.count; actor++)
    shore_of(finder, actor, OUTSIDE);
  for (ArcId id = 0; id < arcs; id++) {
    const Arc *arc = cast_arc(finder->cast, id);
    finder->source_shores[id] = shore_of(finder, arc->source.actor, finder->sides.of_source[id]);
    finder->target_shores[id] = shore_of(finder, arc->target.actor, finder->sides.of_target[id]);
  }
  finder->islands = disjoint_sets(finder->arena, finder->shores.count);
  for (ArcId id = 0; id < arcs; id++)
    disjoint_join(finder->islands, finder->source_shores[id], finder->target_shores[id]);
}

// The arcs of a shortest way between two shores of an island, for a message.
static const char *describe_way(const Finder *finder, uint32_t from, uint32_t to) {
  Arena *arena = finder->arena;
  IndexVector *arcs = NEW_ARRAY(arena, IndexVector, finder->shores.count), queue = {0};
  for (ArcId arc = 0; arc < finder->cast->network->arcs.count; arc++) {
    PUSH(arena, &arcs[finder->source_shores[arc]], arc);
    PUSH(arena, &arcs[finder->target_shores[arc]], arc);
  }
  uint32_t *toward = NEW_ARRAY(arena, uint32_t, finder->shores.count); // an arc, plus one
  PUSH(arena, &queue, to);
  for (uint32_t next = 0; next < queue.count; next++)
    FOR_EACH (arc, arcs[queue.items[next]]) {
      uint32_t other =
          finder->source_shores[*arc] ^ finder->target_shores[*arc] ^ queue.items[next];
      if (!toward[other]) {
        toward[other] = *arc + 1;
        PUSH(arena, &queue, other);
      }
    }
  StringVector parts = {0};
  for (uint32_t shore = from; shore != to;) {
    ArcId id = toward[shore] - 1;
    const Arc *arc = cast_arc(finder->cast, id);
    PUSH(arena, &parts,
         text_format(arena, "%s -> %s", name_of(finder, arc->source.actor),
                     name_of(finder, arc->target.actor)));
    shore ^= finder->source_shores[id] ^ finder->target_shores[id];
  }
  return text_join(arena, parts, ", ");
}

static const char *describe_shore(const Finder *finder, uint32_t number) {
  Shore shore = finder->shores.items[number];
  ConstructKind kind = finder->sides.borders[shore.actor].kind;
  const char *name = name_of(finder, shore.actor);
  if (kind == CONSTRUCT_CASE)
    return text_format(finder->arena, "branch %u of '%s'", shore.side, name);
  return text_format(finder->arena, "the %s of the %s at '%s'", shore.side ? "way back" : "body",
                     construct_kind_name(kind), name);
}

_Noreturn static void refuse_leak(const Finder *finder, uint32_t inner, uint32_t other,
                                  const char *what) {
  static const char *const remedies[] = {
      [CONSTRUCT_CASE] = "a token enters a branch only through a Case, and leaves only through an "
                         "EndCase; a do-while needs [delay=1] on its EndCase's control arc",
      [CONSTRUCT_FOR] = "a token enters a for only through a Repeater, DownCounter or up-sampler, "
                        "and leaves only through a LastOfN, SumOfN or down-sampler",
      [CONSTRUCT_DO_WHILE] = "a token enters a do-while only through an EndCase, and leaves or "
                             "goes back only through a Case",
      [CONSTRUCT_RECURSION] = "each construct in a network that contains itself must end there",
  };
  ActorId actor = finder->shores.items[inner].actor;
  fail_at(cast_actor(finder->cast, actor)->location, "%s is joined to %s by %s\n%s",
          describe_shore(finder, inner), what, describe_way(finder, inner, other),
          remedies[finder->sides.borders[actor].kind]);
}

static void join_borders(Finder *finder, uint32_t first, uint32_t second) {
  Shore one = finder->shores.items[first], other = finder->shores.items[second];
  const Border *borders = finder->sides.borders;
  ConstructKind kind = borders[one.actor].kind;
  if (kind == CONSTRUCT_RECURSION)
    refuse_leak(finder, second, first, describe_shore(finder, first));
  if (kind != borders[other.actor].kind || one.side != other.side || kind == CONSTRUCT_DO_WHILE)
    refuse_leak(finder, first, second, describe_shore(finder, second));
  ArcId control = borders[one.actor].control, other_control = borders[other.actor].control;
  if (source_port_key(finder->cast, finder->sides.of_source, control) !=
      source_port_key(finder->cast, finder->sides.of_source, other_control))
    fail_at(cast_arc(finder->cast, other_control)->location,
            "'%s' and '%s' border one %s, but their control arcs come from different ports\n"
            "steer both from one port; if they are two constructs, one lacks its other end",
            name_of(finder, one.actor), name_of(finder, other.actor), construct_kind_name(kind));
  disjoint_join(finder->groups, one.actor, other.actor);
}

static void claim_islands(Finder *finder) {
  uint32_t actors = finder->cast->parts.count;
  finder->claims = NEW_ARRAY(finder->arena, uint32_t, finder->shores.count);
  finder->groups = disjoint_sets(finder->arena, actors);
  for (ActorId actor = 0; actor < actors; actor++)
    if (role_is_of_border(role_of(finder->cast, actor)))
      disjoint_join(finder->groups, actor, finder->sides.borders[actor].leader);
  for (uint32_t shore = 0; shore < finder->shores.count; shore++) {
    if (finder->shores.items[shore].side == OUTSIDE)
      continue;
    uint32_t island = disjoint_find(finder->islands, shore);
    uint32_t outer = shore_of(finder, finder->shores.items[shore].actor, OUTSIDE);
    if (island == disjoint_find(finder->islands, outer))
      refuse_leak(finder, shore, outer, "what lies outside it");
    if (finder->claims[island])
      join_borders(finder, finder->claims[island] - 1, shore);
    else
      finder->claims[island] = shore + 1;
  }
}

static void add_bodies(Finder *finder, ConstructId id, uint32_t count) {
  Structure *structure = &finder->structure;
  while (structure->constructs.items[id].bodies.count < count) {
    PUSH(finder->arena, &structure->constructs.items[id].bodies, structure->bodies.count);
    PUSH(finder->arena, &structure->bodies, (Body){.owner = id});
  }
}

static void add_constructs(Finder *finder) {
  Structure *structure = &finder->structure;
  uint32_t *of_group = NEW_ARRAY(finder->arena, uint32_t, finder->cast->parts.count); // plus one
  for (ActorId id = 0; id < finder->cast->parts.count; id++) {
    if (!role_is_of_border(role_of(finder->cast, id)))
      continue;
    const Actor *actor = cast_actor(finder->cast, id);
    Border border = finder->sides.borders[id];
    uint32_t *number = &of_group[disjoint_find(finder->groups, id)];
    if (!*number) {
      PUSH(finder->arena, &structure->constructs,
           (Construct){.kind = border.kind,
                       .name = actor->name,
                       .location = actor->location,
                       .control = border.control,
                       .repeats_on = border.repeats_on});
      *number = structure->constructs.count;
      add_bodies(finder, *number - 1,
                 border.kind == CONSTRUCT_CASE || border.kind == CONSTRUCT_DO_WHILE ? 2 : 1);
    }
    structure->of_actor[id] = *number - 1;
    Construct *construct = &structure->constructs.items[*number - 1];
    PUSH(finder->arena, &construct->border, id);
    if (role_of(finder->cast, id) == ROLE_CASE)
      construct->control = border.control;
  }
  FOR_EACH (shore, finder->shores)
    if (shore->side != OUTSIDE)
      add_bodies(finder, structure->of_actor[shore->actor], shore->side + 1);
}

static BodyId body_of_shore(Finder *finder, uint32_t shore) {
  uint32_t claim = finder->claims[disjoint_find(finder->islands, shore)];
  if (!claim)
    return 0;
  Shore inner = finder->shores.items[claim - 1];
  const Structure *structure = &finder->structure;
  return structure->constructs.items[structure->of_actor[inner.actor]].bodies.items[inner.side];
}

static BodyId body_around(Finder *finder, ActorId actor) {
  return body_of_shore(finder, shore_of(finder, actor, OUTSIDE));
}

static void fill_bodies(Finder *finder) {
  Structure *structure = &finder->structure;
  Body *bodies = structure->bodies.items;
  for (ActorId actor = 0; actor < finder->cast->parts.count; actor++)
    if (!role_is_of_border(role_of(finder->cast, actor)))
      PUSH(finder->arena, &bodies[body_around(finder, actor)].actors, actor);
  for (ArcId arc = 0; arc < finder->cast->network->arcs.count; arc++)
    if (!arc_starts_loop(finder->cast, cast_arc(finder->cast, arc)))
      PUSH(finder->arena, &bodies[body_of_shore(finder, finder->source_shores[arc])].arcs, arc);
  for (ConstructId id = 0; id < structure->constructs.count; id++) {
    Construct *construct = &structure->constructs.items[id];
    construct->parent = body_around(finder, construct->border.items[0]);
    PUSH(finder->arena, &bodies[construct->parent].constructs, id);
  }
}

// Marks all between a self and its recursion, which may only be cases.
static void trace_self(Finder *finder, ActorId self) {
  Structure *structure = &finder->structure;
  const Actor *actor = cast_actor(finder->cast, self);
  for (BodyId id = body_around(finder, self);;) {
    if (!id)
      fail_at(actor->location, "'%s' is not joined to the ports of the network that it repeats",
              actor->name);
    Body *body = &structure->bodies.items[id];
    Construct *owner = &structure->constructs.items[body->owner];
    body->recurs = true;
    if (finder->cast->parts.items[owner->border.items[0]].scope ==
        finder->cast->parts.items[self].scope) {
      structure->of_actor[self] = body->owner;
      owner->name = actor->name;
      owner->location = actor->location;
      return;
    }
    if (owner->kind != CONSTRUCT_CASE)
      fail_at(actor->location,
              "the recursive call '%s' lies within the %s at '%s'\n"
              "only cases may stand between a network and itself",
              actor->name, construct_kind_name(owner->kind), owner->name);
    owner->recurs = true;
    id = owner->parent;
  }
}

static bool find_endings(Structure *structure, BodyId id) {
  Body *body = &structure->bodies.items[id];
  body->can_end = true;
  FOR_EACH (actor, body->actors)
    body->can_end &= role_of(structure->cast, *actor) != ROLE_SELF;
  FOR_EACH (inner, body->constructs) {
    Construct *construct = &structure->constructs.items[*inner];
    bool can_end = false;
    FOR_EACH (branch, construct->bodies) {
      can_end |= find_endings(structure, *branch);
      construct->is_guard |= construct->recurs && !structure->bodies.items[*branch].recurs;
    }
    if (construct->kind == CONSTRUCT_RECURSION && !can_end)
      fail_at(construct->location,
              "the recursion through '%s' never ends\n"
              "put it in a branch between a Case and an EndCase, with another branch beside it",
              construct->name);
    body->can_end &= can_end;
  }
  FOR_EACH (arc, body->arcs)
    if (body->recurs && cast_arc(structure->cast, *arc)->initial_tokens)
      fail_at(cast_arc(structure->cast, *arc)->location,
              "an arc beside a recursive call cannot have initial tokens");
  return body->can_end;
}

Structure find_constructs(Arena *arena, const Cast *cast) {
  Finder finder = {.arena = arena, .cast = cast, .sides = find_sides(arena, cast)};
  Structure *structure = &finder.structure;
  *structure = (Structure){.cast = cast,
                           .of_actor = NEW_ARRAY(arena, ConstructId, cast->parts.count),
                           .source_sides = finder.sides.of_source,
                           .target_sides = finder.sides.of_target};
  PUSH(arena, &structure->bodies, (Body){.owner = UINT32_MAX});
  find_islands(&finder);
  claim_islands(&finder);
  add_constructs(&finder);
  fill_bodies(&finder);
  check_constructs(structure);
  for (ActorId actor = 0; actor < cast->parts.count; actor++)
    if (role_of(cast, actor) == ROLE_SELF)
      trace_self(&finder, actor);
  find_endings(structure, 0);
  read_distributions(arena, structure);
  return *structure;
}
