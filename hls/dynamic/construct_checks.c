#include "dynamic/construct_checks.h"

#include "support/map.h"

enum { DEEPEST_NESTING = 32 };

static void check_nesting(const Structure *structure, const Construct *construct) {
  const Construct *outer = construct;
  for (uint32_t depth = 1; outer->parent; depth++) {
    const Construct *inner = outer;
    outer = &structure->constructs.items[structure->bodies.items[outer->parent].owner];
    if (outer == construct)
      fail_at(construct->location,
              "the %s at '%s' and the %s at '%s' each lie within the other\n"
              "a construct that starts within another must end there too",
              construct_kind_name(construct->kind), construct->name,
              construct_kind_name(inner->kind), inner->name);
    if (depth == DEEPEST_NESTING)
      fail_at(construct->location, "constructs nest more than %d deep", DEEPEST_NESTING);
  }
}

static void check_ends(const Structure *structure, const Construct *construct) {
  const Cast *cast = structure->cast;
  if (construct->kind == CONSTRUCT_DO_WHILE && cast_arc(cast, construct->control)->initial_tokens)
    fail_at(construct->location,
            "the do-while at '%s' lacks a Case with the same control, to leave it or go back",
            construct->name);
  FOR_EACH (id, construct->border) {
    if (construct->kind != CONSTRUCT_CASE || role_of(cast, *id) != ROLE_END_CASE)
      continue;
    const Actor *actor = cast_actor(cast, *id);
    for (uint32_t branch = 0; branch < construct->bodies.count; branch++) {
      bool is_fed = false;
      FOR_EACH (arc, actor->inputs)
        is_fed |= structure->target_sides[*arc] == branch;
      if (!is_fed)
        fail_at(actor->location, "the EndCase '%s' lacks an arc to %s:%u", actor->name, actor->name,
                branch);
    }
  }
}

// Without its initial token, a do-while looks like a case that waits for its own result.
static void check_not_loop(const Structure *structure, const Construct *construct) {
  const Cast *cast = structure->cast;
  Arena *arena = arena_create();
  IndexVector pending = {0};
  Map is_seen = {0};
  FOR_EACH (actor, construct->border)
    if (construct->kind == CONSTRUCT_CASE && role_of(cast, *actor) == ROLE_END_CASE)
      PUSH(arena, &pending, *actor);
  while (pending.count) {
    const Actor *actor = cast_actor(cast, POP(&pending));
    FOR_EACH (id, actor->outputs) {
      const Arc *arc = cast_arc(cast, *id);
      ActorId next = arc->target.actor;
      if (arc->initial_tokens || structure->target_sides[*id] != OUTSIDE)
        continue;
      if (arc_is_control(cast, arc) && role_of(cast, next) == ROLE_END_CASE &&
          &structure->constructs.items[structure->of_actor[next]] == construct)
        fail_at(arc->location,
                "the EndCase '%s' waits for a control token that its own output must make\n"
                "a do-while needs [delay=1] on this arc",
                cast_actor(cast, next)->name);
      if (role_of(cast, next) == ROLE_PLAIN && !(*map_slot(arena, &is_seen, next))++)
        PUSH(arena, &pending, next);
    }
  }
  arena_destroy(arena);
}

void check_constructs(const Structure *structure) {
  FOR_EACH (construct, structure->constructs) {
    check_nesting(structure, construct);
    check_ends(structure, construct);
    check_not_loop(structure, construct);
  }
}
