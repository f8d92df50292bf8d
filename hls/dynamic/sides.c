// Reads and checks the ports of the dynamic actors. A Case and an EndCase belong to a do-while if
// the EndCase's control arc has an initial token; their ports then mean other sides than in a case.
#include "dynamic/sides.h"

#include "support/map.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_BRANCHES = 256 };

static uint32_t branch_of(const Cast *cast, const Arc *arc, ArcEnd end) {
  const char *port = end.port ? end.port : "", *name = cast_actor(cast, end.actor)->name;
  if (!strcasecmp(port, "false") || !strcasecmp(port, "true"))
    return !strcasecmp(port, "true");
  if (!*port || port[strspn(port, "0123456789")])
    fail_at(arc->location,
            "this arc must name a branch of the %s '%s'\n"
            "write %s:false, %s:true, or a number as in %s:2",
            role_name(role_of(cast, end.actor)), name, name, name, name);
  unsigned long branch = strtoul(port, NULL, 10);
  if (branch >= MOST_BRANCHES)
    fail_at(arc->location, "a case has at most %d branches, numbered from 0", MOST_BRANCHES);
  return (uint32_t)branch;
}

static void check_data_port(const Cast *cast, const Arc *arc, ArcEnd end, const char *expected) {
  Role role = role_of(cast, end.actor);
  if (role <= ROLE_SUM_OF_N && end.port && strcasecmp(end.port, expected) != 0)
    fail_at(arc->location, "the %s '%s' has no %s named '%s'", role_name(role),
            cast_actor(cast, end.actor)->name, expected, end.port);
}

static uint32_t source_side(const Cast *cast, const Arc *arc) {
  Role role = role_of(cast, arc->source.actor);
  if (role == ROLE_CASE)
    return branch_of(cast, arc, arc->source);
  if (role_is_of_border(role))
    check_data_port(cast, arc, arc->source, "output");
  return role_opens_for(role) || role == ROLE_ENTRY ? 0 : OUTSIDE;
}

static uint32_t target_side(const Cast *cast, const Arc *arc) {
  Role role = role_of(cast, arc->target.actor);
  if (!role_is_of_border(role) || arc_is_control(cast, arc))
    return OUTSIDE;
  if (role == ROLE_END_CASE)
    return branch_of(cast, arc, arc->target);
  check_data_port(cast, arc, arc->target, "input");
  return role_closes_for(role) || role == ROLE_EXIT ? 0 : OUTSIDE;
}

uint64_t source_port_key(const Cast *cast, const uint32_t *source_sides, ArcId arc) {
  ArcEnd end = cast_arc(cast, arc)->source;
  if (role_of(cast, end.actor) == ROLE_SELF)
    return pair_key(end.actor, self_port(cast, end));
  return pair_key(end.actor,
                  cast_actor(cast, end.actor)->function ? end.port_index : source_sides[arc]);
}

// Returns the control arc.
static ArcId check_inputs(const Cast *cast, const Sides *sides, ActorId id) {
  const Actor *actor = cast_actor(cast, id);
  Role role = role_of(cast, id);
  ArcId control = UINT32_MAX;
  bool is_fed[MOST_BRANCHES] = {0};
  FOR_EACH (input, actor->inputs) {
    const Arc *arc = cast_arc(cast, *input);
    bool is_control = arc_is_control(cast, arc);
    bool *fed = &is_fed[role == ROLE_END_CASE && !is_control ? sides->of_target[*input] : 0];
    if (is_control ? control != UINT32_MAX : *fed && !role_is_sampler(role))
      fail_at(arc->location, "this port of the %s '%s' has an arc already%s", role_name(role),
              actor->name, is_control ? "" : "\nthe arc that steers it goes to the port `control`");
    if (is_control)
      control = *input;
    else
      *fed = true;
  }
  if (control == UINT32_MAX && role <= ROLE_DOWN_SAMPLER)
    refuse_missing_control(cast, id);
  if (actor->inputs.count == (control != UINT32_MAX) && role != ROLE_DOWN_COUNTER &&
      !role_is_sampler(role))
    fail_at(actor->location, "the %s '%s' lacks an arc with its data", role_name(role),
            actor->name);
  return control;
}

static void check_control_delay(const Cast *cast, ArcId control) {
  const Arc *arc = cast_arc(cast, control);
  if (arc->initial_tokens > arc_starts_loop(cast, arc))
    fail_at(arc->location, "this control arc has initial tokens\n"
                           "only the EndCase of a do-while may have one there, and no more");
}

// A do-while is entered by the branch that the initial token names, and repeats by the other.
static void find_loop_heads(Arena *arena, const Cast *cast, Sides *sides, Map *heads) {
  for (ActorId actor = 0; actor < cast->parts.count; actor++) {
    Border *border = &sides->borders[actor];
    if (role_of(cast, actor) != ROLE_END_CASE || !cast_arc(cast, border->control)->initial_tokens)
      continue;
    const Arc *control = cast_arc(cast, border->control);
    uint32_t *head =
        map_slot(arena, heads, source_port_key(cast, sides->of_source, border->control));
    if (!*head)
      *head = actor + 1;
    border->repeats_on = !control->initial_words || !control->initial_words[0];
    if (border->repeats_on != sides->borders[*head - 1].repeats_on)
      fail_at(control->location,
              "this initial token differs from that of '%s' in the same do-while",
              cast_actor(cast, *head - 1)->name);
  }
}

static uint32_t loop_side(const Arc *arc, uint32_t side, bool repeats_on) {
  if (side == OUTSIDE)
    return 0;
  if (side > 1)
    fail_at(arc->location, "a do-while has only the branches false and true");
  return side == repeats_on ? 1 : OUTSIDE;
}

static void join_loop(const Cast *cast, Sides *sides, ActorId id, ActorId head) {
  const Actor *actor = cast_actor(cast, id);
  Border *border = &sides->borders[id];
  *border = (Border){CONSTRUCT_DO_WHILE, head, border->control, sides->borders[head].repeats_on};
  if (role_of(cast, id) == ROLE_END_CASE) {
    if (!cast_arc(cast, border->control)->initial_tokens)
      fail_at(cast_arc(cast, border->control)->location,
              "this control arc of a do-while lacks its initial token\nadd [delay=1]");
    if (actor->inputs.count != 3)
      fail_at(actor->location, "the EndCase '%s' of a do-while needs arcs to %s:false and %s:true",
              actor->name, actor->name, actor->name);
  }
  FOR_EACH (arc, actor->inputs)
    sides->of_target[*arc] =
        loop_side(cast_arc(cast, *arc), sides->of_target[*arc], border->repeats_on);
  FOR_EACH (arc, actor->outputs)
    sides->of_source[*arc] =
        loop_side(cast_arc(cast, *arc), sides->of_source[*arc], border->repeats_on);
}

static void find_loops(Arena *arena, const Cast *cast, Sides *sides) {
  Map heads = {0};
  find_loop_heads(arena, cast, sides, &heads);
  // Joining changes the sides that the keys are made of.
  uint32_t *head_of = NEW_ARRAY(arena, uint32_t, cast->parts.count);
  for (ActorId actor = 0; actor < cast->parts.count; actor++)
    if (role_of(cast, actor) == ROLE_CASE || role_of(cast, actor) == ROLE_END_CASE)
      head_of[actor] =
          map_get(&heads, source_port_key(cast, sides->of_source, sides->borders[actor].control));
  for (ActorId actor = 0; actor < cast->parts.count; actor++)
    if (head_of[actor])
      join_loop(cast, sides, actor, head_of[actor] - 1);
}

Sides find_sides(Arena *arena, const Cast *cast) {
  uint32_t arcs = cast->network->arcs.count;
  Sides sides = {NEW_ARRAY(arena, Border, cast->parts.count), NEW_ARRAY(arena, uint32_t, arcs),
                 NEW_ARRAY(arena, uint32_t, arcs)};
  for (ArcId arc = 0; arc < arcs; arc++) {
    sides.of_source[arc] = source_side(cast, cast_arc(cast, arc));
    sides.of_target[arc] = target_side(cast, cast_arc(cast, arc));
  }
  Map leaders = {0};
  for (ActorId actor = 0; actor < cast->parts.count; actor++) {
    Role role = role_of(cast, actor);
    if (!role_is_of_border(role))
      continue;
    Border *border = &sides.borders[actor];
    *border = (Border){.kind = role <= ROLE_END_CASE ? CONSTRUCT_CASE : CONSTRUCT_FOR,
                       .leader = actor,
                       .control = check_inputs(cast, &sides, actor)};
    if (role < ROLE_ENTRY) {
      check_control_delay(cast, border->control);
      continue;
    }
    uint32_t *leader = map_slot(arena, &leaders, cast->parts.items[actor].scope);
    if (!*leader)
      *leader = actor + 1;
    border->kind = CONSTRUCT_RECURSION;
    border->leader = *leader - 1;
  }
  find_loops(arena, cast, &sides);
  return sides;
}
